import shlex
from pathlib import Path

import pytest
from datasets import load_dataset
from huggingface_hub import DatasetCard, create_repo

from hanpane.formats import read_documents


def test_the_folder_opens_with_load_dataset_and_with_our_reader(script, chemdner, tmp_path, hub):
    script("chemdner.py", "--source", chemdner, "-o", tmp_path / "out")
    assert hub.requests == []
    dataset = load_dataset(str(tmp_path / "out"))
    assert dataset.num_rows == {"train": 2, "validation": 2, "test": 2}
    assert dataset["test"][0]["mentions"][1] == {"start": 25, "end": 29, "text": "NaCl", "type": "FORMULA"}
    original = list(read_documents(chemdner / "training.abstracts.txt", annotated=True))
    assert list(read_documents(tmp_path / "out/data/train.parquet", annotated=True)) == original
    card = DatasetCard.load(tmp_path / "out/README.md")
    assert "Krallinger" in card.text
    assert "| train | 2 | 3 |" in card.text


@pytest.mark.parametrize("flags", [[], ["--public"]])
def test_push_and_reload(script, chemdner, tmp_path, hub, flags):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.txt").write_text("not for upload")
    script("chemdner.py", "--source", chemdner, "-o", tmp_path / "out", "--push", "tester/chem", *flags)
    repository = hub.datasets["tester/chem"]
    assert repository.private == (not flags)
    assert set(repository.files) == {"README.md", "data/train.parquet", "data/validation.parquet", "data/test.parquet"}
    local, remote = load_dataset(str(tmp_path / "out")), load_dataset("tester/chem")
    assert {name: split.to_list() for name, split in remote.items()} == {n: s.to_list() for n, s in local.items()}


def test_a_failed_push_gives_a_command_that_works(script, chemdner, tmp_path, hub):
    hub.fail_uploads = True
    with pytest.raises(SystemExit, match="quota") as caught:
        script("chemdner.py", "--source", chemdner, "-o", tmp_path / "my data", "--push", "tester/chem")
    assert hub.datasets["tester/chem"].files == {}
    hub.fail_uploads = False
    _, name, *arguments = shlex.split(str(caught.value).partition("To retry: ")[2])
    script(Path(name).name, *arguments)
    assert len(hub.datasets["tester/chem"].files) == 4


def test_what_may_not_be_redistributed_never_becomes_public(script, conll2003, tmp_path, hub):
    out = tmp_path / "out"
    with pytest.raises(SystemExit, match="forbid redistribution"):
        script("conll2003.py", "--source", conll2003, "-o", out, "--push", "tester/news", "--public")
    assert hub.requests == []
    assert "Do not redistribute" in (out / "README.md").read_text()

    create_repo("tester/open", repo_type="dataset", private=False)
    with pytest.raises(SystemExit, match="exists and is public"):
        script("push.py", out, "tester/open")
    assert hub.datasets["tester/open"].files == {}
    script("push.py", out, "tester/news")
    assert hub.datasets["tester/news"].private


def test_only_our_own_output_is_replaced(script, conll2003, tmp_path):
    arguments = ["conll.py", "--train", conll2003 / "eng.train", "--title", "News: part 1", "-o", tmp_path / "out"]
    script(*arguments, "--test", conll2003 / "eng.testb")
    script(*arguments)
    assert list(load_dataset(str(tmp_path / "out"))) == ["train"]

    (tmp_path / "out/README.md").write_text("My notes")
    with pytest.raises(SystemExit, match="would overwrite"):
        script(*arguments)
    assert (tmp_path / "out/README.md").read_text() == "My notes"
