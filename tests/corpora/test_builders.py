import shutil
from pathlib import Path

import pytest

from hanpane import InputError
from hanpane.corpora.chemdner import Chemdner
from hanpane.corpora.conll import Conll, Conll2003, OntoNotes
from hanpane.corpora.publishing import built
from hanpane.formats import read_documents


def rows(builder, **settings):
    with built(builder, **settings) as splits:
        return {name: split.to_list() for name, split in splits.items()}


def test_chemdner_keeps_offsets_classes_and_empty_documents(chemdner):
    splits = rows(Chemdner, source=chemdner)
    assert {name: [row["id"] for row in split] for name, split in splits.items()} == {
        "train": ["11", "12"],
        "validation": ["21", "22"],
        "test": ["31", "32"],
    }
    assert splits["train"][0] == {
        "id": "11",
        "text": "α-Pinene in air\nWe added NaCl to sterols.",
        "mentions": [
            {"start": 0, "end": 8, "text": "α-Pinene", "type": "TRIVIAL"},
            {"start": 25, "end": 29, "text": "NaCl", "type": "FORMULA"},
            {"start": 33, "end": 40, "text": "sterols", "type": "NO CLASS"},
        ],
        "sections": [{"start": 0, "end": 15, "name": "title"}, {"start": 16, "end": 41, "name": "abstract"}],
    }
    assert splits["train"][1]["mentions"] == []


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_an_archive_by_path_or_url_gives_what_the_folder_does(chemdner, tmp_path, hub, kind):
    archive = Path(shutil.make_archive(tmp_path / "corpus", kind, tmp_path, chemdner.name))
    hub.downloads[archive.name] = archive.read_bytes()
    expected = rows(Chemdner, source=chemdner)
    assert rows(Chemdner, source=archive) == expected
    assert rows(Chemdner, source=f"{hub.url}/downloads/{archive.name}") == expected


def test_a_bad_source_is_named(chemdner, tmp_path, hub):
    whole = Path(shutil.make_archive(tmp_path / "corpus", "gztar", tmp_path, chemdner.name)).read_bytes()
    (tmp_path / "cut.tar.gz").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "page.tar.gz").write_text("<html>Please log in</html>")
    (chemdner / "evaluation.abstracts.txt").unlink()
    for source, cause in [
        (tmp_path / "absent", "no such file"),
        (tmp_path / "cut.tar.gz", "cannot fetch or unpack"),
        (tmp_path / "page.tar.gz", "not a tar or zip archive"),
        (f"{hub.url}/downloads/absent.tar.gz", "cannot fetch or unpack"),
        (chemdner, "no evaluation.abstracts.txt"),
    ]:
        with pytest.raises(InputError, match=cause) as caught:
            rows(Chemdner, source=source)
        assert caught.value.path == str(source)


def test_a_wrong_offset_names_its_line(chemdner):
    (chemdner / "training.annotations.txt").write_text("11\tA\t8\t12\tNaCl\tFORMULA\n")
    with pytest.raises(InputError, match=r"training.annotations.txt, line 1"):
        rows(Chemdner, source=chemdner)


def test_a_changed_source_is_not_served_from_the_cache(chemdner, tmp_path):
    def mentions():
        builder = Chemdner(chemdner, cache_dir=tmp_path / "cache")
        builder.download_and_prepare()
        return len(builder.as_dataset()["train"][0]["mentions"])

    assert mentions() == 3
    (chemdner / "training.annotations.txt").write_text("11\tA\t9\t13\tNaCl\tFORMULA\n")
    assert mentions() == 1


def test_conll2003_reads_iob1(conll2003):
    first, second = rows(Conll2003, source=conll2003)["test"]
    assert [(m["text"], m["type"]) for m in first["mentions"]] == [("New Holt", "LOC"), ("Avon", "LOC"), ("Ada", "PER")]
    assert first["tokens"] == ["New", "Holt", "Avon", "won", "Ada"]
    assert first["ner_tags"] == ["B-LOC", "I-LOC", "B-LOC", "O", "B-PER"]
    assert [first["text"][start:end] for start, end in first["words"]] == first["tokens"]
    assert second["ner_tags"] == ["O"]


def test_several_files_of_a_split_do_not_share_ids(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.conll").write_text("zinc\tS-Chem\n\nwater\tO\n")
    assert [row["id"] for row in rows(Conll, splits={"train": tmp_path})["train"]] == ["1", "2", "3", "4"]


def test_an_empty_split_is_an_error(tmp_path):
    (tmp_path / "empty.conll").write_text("\n")
    with pytest.raises(InputError, match=r"empty\.conll"):
        rows(Conll, splits={"train": tmp_path / "empty.conll"})


def test_ontonotes_takes_one_language_and_genre(tmp_path):
    for split, language, genre in [
        ("train", "english", "nw"),
        ("train", "english", "bc"),
        ("train", "chinese", "nw"),
        ("development", "english", "nw"),
    ]:
        name = f"{genre}/{language}/00/a_0001"
        path = tmp_path / f"v4/data/{split}/data/{language}/annotations/{name}.v4_gold_conll"
        path.parent.mkdir(parents=True)
        words = [("Port", "(GPE*"), ("Ellen", "*)"), ("grew", "*"), ("today", "(DATE)")]
        lines = "".join(f"{name} 0 {i} {word} NN * - - - - {tag} -\n" for i, (word, tag) in enumerate(words))
        path.write_text(f"#begin document ({name}); part 000\n{lines}\n#end document\n")
        path.with_suffix(".v4_gold_skel").write_text("not read")

    assert {name: len(split) for name, split in rows(OntoNotes, source=tmp_path).items()} == {
        "train": 2,
        "validation": 1,
    }
    [row] = rows(OntoNotes, source=tmp_path, genre="nw")["train"]
    assert (row["id"], row["ner_tags"]) == ("nw/english/00/a_0001#000", ["B-GPE", "I-GPE", "O", "B-DATE"])
    with pytest.raises(InputError, match="no english tc"):
        rows(OntoNotes, source=tmp_path, genre="tc")


def test_a_pre_split_corpus_keeps_its_words_through_parquet(script, conll2003, tmp_path):
    script("conll2003.py", "--source", conll2003, "-o", tmp_path / "out")
    given, stored = (read_documents(path) for path in (conll2003 / "eng.train", tmp_path / "out/data/train.parquet"))
    assert [document.words for document in stored] == [document.words for document in given] != [None]
