from pathlib import Path

import pytest

from hanpane.errors import InputError
from hanpane.formats import read_documents


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def read(tmp_path):
    """Save content under a name, and read it back as a list of documents, without the file's name."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        documents = list(read_documents(path, **options))
        for document in documents:
            document.metadata.pop("file", None)
        return documents

    return save_and_read


@pytest.fixture
def refusal(read):
    """Return the message with which such a file is refused, having checked that it names the file."""

    def message_for(name, content, **options):
        with pytest.raises(InputError) as caught:
            read(name, content, **options)
        assert name in str(caught.value)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return message_for
