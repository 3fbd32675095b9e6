"""The pages as a curator uses them, in Chromium."""

import csv
import os
import shutil
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

from hanpane import Tagger
from hanpane.documents import Block, Document, Identity
from hanpane.formats import read_documents, write_documents
from hanpane.formats.report import compounds

from .samples import MARKUP, NAMES, UREA, corpus, tagged, with_markup_everywhere

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
NAMES_IN_TABLE = "#table .name"
PHONE = {"width": 390, "height": 780}


@pytest.fixture(scope="module")
def context():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        expect.set_options(timeout=20_000)
        context = browser.new_context(offline=True)
        context.new_page()
        yield context
        browser.close()


@pytest.fixture
def show(context, tmp_path):
    """Opens a report on documents, or a page that is written already. It may report no error and load nothing."""
    page, faults = context.pages[0], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def show(documents, size=None):
        path = documents if isinstance(documents, Path) else tmp_path / "report.html"
        if path is not documents:
            write_documents(documents, path, "html")
        page.set_viewport_size(size or {"width": 1280, "height": 720})
        page.goto(path.as_uri())
        return page

    yield show
    page.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sources(page):
    return page.locator("article:visible .source").all_inner_texts()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, tmp_path):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{column: value for column, value in row.items() if value} for row in csv.DictReader(file)]


def many(count):
    names = {f"<{n}>": ("TRIVIAL", 0.9, UREA._replace(name=f"Name {n}", inchikey=f"K{n}")) for n in range(count)}
    return [
        tagged(str(n), f"{'Filler of some length. ' * 20 * (1 + n % 5)}{name} urea", {name: names[name], **NAMES})
        for n, name in enumerate(names)
    ]


def test_from_a_compound_to_its_mentions_and_back_by_keyboard(show):
    page = show(corpus())
    press(page, "Tab", "Enter")
    press(page, "ArrowDown", "ArrowUp", "Enter")
    assert page.get_by_role("status").first.inner_text() == "Urea: 3 mentions, 2 documents"
    assert sources(page) == ["one", "three"]
    seen = []
    for key in "nnnp":
        press(page, key)
        seen.append(page.inner_text("#mention"))
    assert [text.split(" · ")[0] for text in seen] == [
        "urea 2 of 3",
        "Carbamide 3 of 3",
        "urea 1 of 3",
        "Carbamide 3 of 3",
    ]
    assert seen[-1].endswith("TRIVIAL · confidence 0.60 · evidence: name · three")
    assert page.inner_text("mark.current") == "Carbamide"
    expect(page.locator("#inspector svg")).to_be_visible()
    button(page, "Show all").press("Enter")
    assert sources(page) == ["one", "two", "three"]
    assert page.locator("button:focus").count() == 1


def test_filters(show):
    page = show(corpus())
    names = page.locator(NAMES_IN_TABLE)
    for query in ["carbam", "cid:1176", "CH4N2O", "XSQUKJJJFZCRTK"]:
        page.fill("#query", query)
        assert (names.all_inner_texts(), sources(page)) == (["Urea"], ["one", "three"])
    page.fill("#query", "nothing is")
    assert (names.all_inner_texts(), sources(page)) == ([], ["two"])
    press(page, "Escape")
    page.select_option("#type", "SYSTEMATIC")
    assert names.all_inner_texts() == ["Lead", "Ethanol"]
    assert page.locator("td.mentions").all_inner_texts() == ["2", "1"]
    page.fill("#lowest", "0.5")
    assert page.inner_text("#status") == "Showing 1 compound: 1 mention, 1 document"
    page.click("#show-all")
    page.fill("#highest", "0.7")
    assert page.locator("mark:not(.faint)").all_inner_texts() == ["lead", "Carbamide", "AA", "Lead"]
    page.select_option("#evidence", "unresolved")
    assert names.all_inner_texts() == ["AA"]
    page.click("#show-all")
    page.check("#with-structure")
    assert names.all_inner_texts() == ["Urea", "Ethanol", "Lead"]
    page.click("#show-all")
    page.focus("#document")
    page.select_option("#document", index=1)
    assert (names.all_inner_texts(), sources(page)) == (["Urea", "Ethanol", "Lead"], ["one"])
    button(page, "Key and help").click()
    expect(page.get_by_text("A short form of a name")).to_be_visible()
    press(page, "Escape")
    expect(page.get_by_text("A short form of a name")).to_be_hidden()


def test_a_long_table_sorts_from_the_top_and_steps_land_in_view(show):
    page = show(many(130))
    in_view = "rows => rows.filter(row => row.getBoundingClientRect().bottom <= innerHeight).length"
    assert page.locator("#table tbody tr").evaluate_all(in_view) >= 7
    page.check("#compact")
    assert page.locator("#table tbody tr").evaluate_all(in_view) >= 18
    page.uncheck("#compact")
    page.evaluate("document.querySelector('#compounds').scrollTop = 1e6")
    expect(page.locator(NAMES_IN_TABLE)).to_have_count(131)
    button(page, "Compound").click()
    assert page.locator(NAMES_IN_TABLE).all_inner_texts()[:11] == [f"Name {n}" for n in range(11)]
    expect(button(page, "Name 0")).to_be_in_viewport()
    page.click("th.compound[aria-sort] button")
    button(page, "Urea").click()
    for key in "ppn":
        press(page, key)
        expect(page.locator("mark.current")).to_be_in_viewport(ratio=0.9)


def test_corrections_outlast_a_reload_and_are_saved(show, tmp_path):
    page = show(corpus())
    page.click("mark >> text='lead'")
    press(page, "w")
    assert page.locator("mark[data-corrected=wrong]").all_inner_texts() == ["lead", "Lead"]
    page.click("mark >> text='AA'")
    press(page, "c", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Say which compound")
    page.keyboard.type("acetic acid\n")
    page.evaluate("""() => {
        const text = document.querySelectorAll(".text p")[1].firstChild;
        getSelection().setBaseAndExtent(text, 23, text, 34);
    }""")
    button(page, "Add “blue stuff”").click()
    press(page, "Enter")
    expect(page.locator("#notice")).to_contain_text("2 places")
    page.click("mark >> text='EtOH'")
    press(page, "w", "w", "a")
    page.keyboard.type('=2,2′-"odd"; one')
    page.fill("[name=smiles]", "C=O")
    press(page, "Enter")

    page.reload()
    assert page.inner_text("#open-corrections") == "4 corrections, not saved"
    assert page.locator("mark[data-corrected]").all_inner_texts() == ["lead", "AA", "Lead"]
    assert page.evaluate("CSS.highlights.get('added').size") == 3
    assert rows_of(saved(page, tmp_path)) == [
        {"name": "lead", "action": "ignore"},
        {"name": "AA", "same_as": "acetic acid"},
        {"name": "blue stuff"},
        {"name": '\'=2,2′-"odd"; one', "smiles": "C=O"},
    ]
    assert page.inner_text("#open-corrections") == "4 corrections, saved"
    page.click("#open-corrections")
    button(page, "Undo lead").click()
    assert page.locator("mark[data-corrected]").all_inner_texts() == ["AA"]
    assert show(corpus()[:1]).inner_text("#open-corrections") == "Corrections"


def test_a_second_run_honours_the_saved_file(show, tmp_path):
    text = "Both urea and ethanol were added to glucose, sucrose and VB3, then the blue stuff and +ω-“7”, too."
    found = dict.fromkeys(["urea", "ethanol", "glucose", "sucrose", "VB3"], NAMES["AA"])
    page = show([tagged("1", text, found)])
    press(page, "n", "w", "n", "c")
    page.keyboard.type("methanol\n")
    press(page, "n", "c")
    page.check("[value=unknown]")
    press(page, "Enter", "n", "c", "Tab")
    page.keyboard.type("C1CC1")
    press(page, "Tab")
    page.keyboard.type("LAB:7\n")
    press(page, "n", "c")
    page.keyboard.type("59-67-6\n")
    for name in ("blue stuff", "+ω-“7”"):
        press(page, "a")
        page.fill("[name=written]", name)
        press(page, "Enter")

    again = Tagger(dictionary=saved(page, tmp_path), device="cpu").tag([text])[0]
    mentions = {mention.text: mention for mention in again.mentions}
    assert list(mentions) == ["ethanol", "glucose", "sucrose", "VB3", "blue stuff", "+ω-“7”"]
    assert mentions["ethanol"].inchikey == "OKKJLVBELUTLKV-UHFFFAOYSA-N"
    assert (mentions["glucose"].ids, mentions["glucose"].smiles) == ([], None)
    assert (mentions["sucrose"].ids, mentions["sucrose"].formula) == (["LAB:7"], "C3H6")
    assert mentions["VB3"].inchikey == "PVNIIMVLHYAWGP-UHFFFAOYSA-N"
    assert show([again]).inner_text("#open-corrections") == "7 corrections, saved"


def test_the_worked_examples_corrections_are_what_the_page_saves(show, tmp_path):
    examples = Path(__file__).parents[2] / "examples"
    (study,) = read_documents(examples / "papers/study.nxml")
    page = show([tagged("study", study.text, dict.fromkeys(["Mercury", "HX-204"], NAMES["AA"]))])
    page.click("mark >> text='Mercury'")
    button(page, "Wrong name").click()
    page.locator("mark >> text='HX-204'").first.click()
    page.click("#change")
    page.fill("[name=smiles]", "N#Cc1ccc(Nc2nccc(N3CCOCC3)n2)cc1")
    page.fill("[name=own]", "LAB:204")
    press(page, "Enter", "a")
    page.fill("[name=written]", "blue dye")
    page.fill("[name=same_as]", "trypan blue")
    press(page, "Enter")
    assert rows_of(saved(page, tmp_path)) == rows_of(examples / "corrections.csv")


def test_two_tabs_lose_no_corrections(show, context):
    first = show(corpus())
    with context.new_page() as second:
        second.goto(first.url)
        second.click("mark >> text='AA'")
        second.click("#wrong")
        expect(first.locator("#open-corrections")).to_have_text("1 correction, not saved")
    first.click("mark >> text='lead'")
    first.click("#wrong")
    assert first.inner_text("#open-corrections") == "2 corrections, not saved"


def test_a_full_store_is_reported(show):
    page = show(corpus())
    page.evaluate("""() => {
        for (let size = 2 ** 23; size >= 1; size /= 2) try { localStorage.setItem(size, "x".repeat(size)); } catch {}
    }""")
    page.click("mark >> text='AA'")
    page.click("#wrong")
    expect(page.get_by_role("alert")).to_contain_text("Save them")
    with page.expect_download():
        page.click("#save")


def test_markup_stays_text_while_reviewing(show, tmp_path):
    page = show([with_markup_everywhere()])
    page.fill("#query", MARKUP)
    page.click(NAMES_IN_TABLE)
    press(page, "w")
    page.reload()
    assert page.inner_text("#table .correction") == f"“{MARKUP}” is ignored"
    assert page.locator("img").count() == 0
    assert rows_of(saved(page, tmp_path)) == [{"name": MARKUP, "action": "ignore"}]


def test_link_addresses(show):
    ids = (
        *UREA.ids,
        "DRUGBANK:DB03904",
        "CAS:57-13-6",
        "UNII:8W8T17847W",
        "DSSTOX:DTXSID4021426",
        "LAB:7",
        "CID:1/../x",
        "javascript:1",
    )
    names = {"urea": ("TRIVIAL", 1, UREA._replace(ids=ids))}
    page = show([tagged("1", "urea", names, metadata={"doi": "10.1002/(SICI)1:1<2>#3"})])
    assert page.locator("main a").evaluate_all("links => links.map(link => link.href)") == [
        "https://meshb.nlm.nih.gov/record/ui?ui=D014508",
        "https://pubchem.ncbi.nlm.nih.gov/compound/1176",
        "https://www.ebi.ac.uk/chebi/CHEBI:16199",
        "https://go.drugbank.com/drugs/DB03904",
        "https://commonchemistry.cas.org/detail?cas_rn=57-13-6",
        "https://precision.fda.gov/uniisearch/srs/unii/8W8T17847W",
        "https://comptox.epa.gov/dashboard/chemical/details/DTXSID4021426",
        "https://doi.org/10.1002/%28SICI%291%3A1%3C2%3E%233",
    ]


def wide_document():
    name, table = "tetra" * 30, "\t".join(["ethanol", *(f"column{n}" for n in range(14))])
    identity = Identity(("MESH:D000077333", "CID:123456789"), name, UREA.inchikey[::-1], "C" * 60, "C60H122", "parsed")
    names = {**NAMES, name: ("ABBREVIATION", 1, identity)}
    return tagged("x" * 90, f"{table}\n{name}", names, blocks=[Block(0, len(table), "table")])


def test_on_a_phone(show):
    page = show([*corpus(), wide_document()], PHONE)

    def assert_fits():
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    assert_fits()
    button(page, "Ethanol").click()
    page.click("#previous")
    assert_fits()
    page.locator("mark.current").click(trial=True)
    for control in ("#next", "#show-all", "#wrong", "mark.current"):
        expect(page.locator(control)).to_be_in_viewport(ratio=0.9)
    page.click("#change")
    expect(button(page, "Keep")).to_be_in_viewport(ratio=1)
    press(page, "Escape")
    button(page, "Compounds").click()
    expect(button(page, "Urea")).to_be_visible()


def test_a4_cuts_nothing_short(show):
    page = show([wide_document(), *(Document(d.id, d.text[-12:], []) for d in many(2)), *corpus()])
    printed = pypdfium2.PdfDocument(page.pdf(format="A4"))
    text = "".join("".join(sheet.get_textpage().get_text_bounded().split()) for sheet in printed)
    for whole in (*UREA.ids, UREA.inchikey, UREA.inchikey[::-1], "MESH:D000077333", "bluestuffing", "Ashortform"):
        assert whole in text
    assert "13" in text and "Savecorrections" not in text


def test_a_report_with_no_names_says_so_and_takes_missed_ones(show):
    page = show([Document("1", "Only blue stuff.")])
    expect(page.get_by_text("No chemical names were found in 1 document")).to_be_visible()
    press(page, "n", "w", "c", "a")
    page.keyboard.type("blue|stuff\n")
    expect(page.locator("#notice")).to_contain_text("cannot hold")
    press(page, "a")
    page.keyboard.type("12\n")
    expect(page.locator("#notice")).to_contain_text("any number")
    press(page, "a")
    page.keyboard.type("blue stuff\n")
    assert page.inner_text("#open-corrections") == "1 correction, not saved"


def test_the_page_of_compounds(show, tmp_path):
    counts = {"written_as": ["carbamide"], "mentions": 3, "documents": 2, "example": "A long sentence. " * 9}
    urea = {**UREA._asdict(), **counts, "status": "structure", "evidence": ["name"]}
    rows = [urea, {"name": "AA", **counts, "mentions": 12, "status": "unresolved"}]
    with (path := tmp_path / "compounds.html").open("wb") as out:
        compounds.write(rows, out)
    page = show(path, PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    button(page, "Mentions").click()
    assert page.locator(NAMES_IN_TABLE).all_inner_texts() == ["AA", "Urea"]
    page.select_option("#evidence", "name")
    assert page.locator(NAMES_IN_TABLE).all_inner_texts() == ["Urea"]
    button(page, "Enlarge the structure").click()
    expect(page.get_by_role("dialog", name="Urea")).to_contain_text(UREA.smiles)
