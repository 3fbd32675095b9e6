"""Binary files for the tests, written out by their specifications."""

import io
import tarfile
import zipfile

WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def word_of(body, **others):
    namespace = f'xmlns:w="{WORD_NAMESPACE}"'
    parts = {"document": f"<w:body>{body}</w:body>", **others}
    return zipped({f"word/{name}.xml": f"<w:{name} {namespace}>{xml}</w:{name}>" for name, xml in parts.items()})


def drawn(x, y, *pieces, size=10):
    """A line at a place. A piece is a string, or a string and how far it is raised."""
    shown = (
        f"/F {size * 0.7} Tf {p[1]} Ts ({p[0]}) Tj" if isinstance(p, tuple) else f"/F {size} Tf 0 Ts ({p}) Tj"
        for p in pieces
    )
    return f"BT {x} {y} Td {' '.join(shown)} ET "


def column(x, y, *lines):
    return [drawn(x, y - 12 * index, line) for index, line in enumerate(lines)]


SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q "


def pdf_of(*pages):
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for content in map("".join, pages):
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body, index = "%PDF-1.4\n", ""
    for number, item in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{index}{trailer}"
