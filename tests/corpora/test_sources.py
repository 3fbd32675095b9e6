"""data_scripts/sources.py, against small files laid out as the publishers lay theirs out."""

import gzip
import runpy
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from hanpane.formats import read_documents
from hanpane.indexing.sources import chemical_names
from hanpane.training.recipe_file import read_recipe
from hanpane.training.sources import load_source

ROOT = Path(__file__).parents[2]
PLACES = {"chemdner": "chemdner.tar.gz", "bc5cdr": "cdr.zip", "cemp": "cemp.tar.gz"}
PLACES |= {name: name for name in ("mesh", "chebi", "pubchem", "pubmed")}
CHEMICAL, OTHER = "The rats were given caffeine in ethanol. " * 12, "The survey was sent to all the schools. " * 12
UREA = "<DescriptorReferredTo><DescriptorUI>*D014508</DescriptorUI></DescriptorReferredTo>"
MAPPED = f"<HeadingMappedToList><HeadingMappedTo>{UREA}</HeadingMappedTo></HeadingMappedToList>"


def article(pmid, abstract):
    body = f"<ArticleTitle>A study.</ArticleTitle><Abstract><AbstractText>{abstract}</AbstractText></Abstract>"
    citation = f"<MedlineCitation><PMID>{pmid}</PMID><Article>{body}</Article></MedlineCitation>"
    return f"<PubmedArticle>{citation}</PubmedArticle>"


def mesh(kind, id, name, more):
    terms = f"<ConceptList><Concept><TermList><Term><String>{name}</String></Term></TermList></Concept></ConceptList>"
    head = f"<{kind}UI>{id}</{kind}UI><{kind}Name><String>{name}</String></{kind}Name>"
    record = kind if kind.endswith("Record") else f"{kind}Record"
    return f'<{record}Set><{record} SCRClass="1">{head}{more}{terms}</{record}></{record}Set>'


@pytest.fixture
def publishers(tmp_path):
    files = {
        "cemp/set/chemdner_patents_train_text.txt": "C1\tA cream\tIt holds urea.\nC2\tUrea gel\tIt is clear.\n",
        "cemp/set/chemdner_cemp_gold_standard_train.tsv": "C1\tA\t9\t13\turea\tTRIVIAL\nC2\tT\t0\t4\tUrea\tTRIVIAL\n",
        "mesh/desc2030.gz": "last year's",
        "mesh/desc2031.gz": mesh(
            "Descriptor", "D014508", "Urea", "<TreeNumberList><TreeNumber>D02.065</TreeNumber></TreeNumberList>"
        ),
        "mesh/supp2031.gz": mesh("SupplementalRecord", "C005975", "biuret", MAPPED),
        "chebi/chebi.obo.gz": "format-version: 1.2\n\n[Term]\nid: CHEBI:16236\nname: ethanol\n",
        "pubchem/CID-MeSH": "2244\tAspirin\n",
        "pubchem/CID-Synonym-filtered.gz": "7\t9-ethyladenine\n2244\taspirin\n2244\tacetylsalicylic acid\n",
        "pubmed/pubmed31n0001.xml.gz": f"<PubmedArticleSet>{article(40, CHEMICAL)}</PubmedArticleSet>",
        "pubmed/pubmed31n0002.xml.gz": "<PubmedArticleSet>{}</PubmedArticleSet>".format(
            "".join(map(article, (12, 22, 50, 51, 52), (CHEMICAL, CHEMICAL, CHEMICAL, OTHER, "Only urea.")))
        ),
    }
    for pmid, split in enumerate(("training", "development", "evaluation"), 10):
        files[f"chemdner/corpus/{split}.abstracts.txt"] = f"{pmid}\tUrea\tIt is white.\n"
        files[f"chemdner/corpus/{split}.annotations.txt"] = f"{pmid}\tT\t0\t4\tUrea\tTRIVIAL\n"
    for pmid, split in enumerate(("Training", "Development", "Test"), 20):
        lines = f"{pmid}|t|Urea\n{pmid}|a|It is white.\n{pmid}\t0\t4\tUrea\tChemical\tD014508\n"
        files[f"cdr/CDR_Data/CDR.Corpus/CDR_{split}Set.PubTator.txt"] = lines
    site = tmp_path / "site"
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    for name, kind in (("chemdner", "gztar"), ("cemp", "gztar"), ("cdr", "zip")):
        shutil.make_archive(site / name, kind, site / name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def fill(publishers, tmp_path, monkeypatch):
    def run(*arguments):
        places = [f"--{name}={publishers}/{place}" for name, place in PLACES.items()]
        monkeypatch.setattr(sys, "argv", ["sources.py", *arguments[:1], *places, *arguments[1:]])
        runpy.run_path(str(ROOT / "data_scripts/sources.py"))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("socket.setdefaulttimeout", lambda _: None)
    return run


def test_it_makes_all_that_the_recipes_name_under_sources(fill):
    fill("--pubmed-files=1")
    for name in ("student.yaml", "hanpane/ve-plus-p.yaml"):
        recipe = read_recipe(ROOT / "examples/configs" / name)
        for source in (*recipe.train, *recipe.test):
            source.except_ids = None
            assert not source.paths[0].startswith("sources/") or load_source(source)[0].mentions
        assert Path(recipe.lexicon.word_vectors).exists()
    assert Path(recipe.replacement.synonyms[0]).exists()

    (abstract,) = read_documents("sources/text", annotated=True)
    assert abstract.id == "50" and {mention.text for mention in abstract.mentions} == {"caffeine", "ethanol"}
    names = {name.lower() for _, name in chemical_names("sources/synonyms")}
    assert names == {"urea", "biuret", "ethanol", "aspirin", "acetylsalicylic acid"}


def test_a_failed_download_names_its_address_and_a_copy_serves_instead(fill, publishers, tmp_path):
    with pytest.raises(SystemExit, match=r"gone\.zip: cannot fetch this .*404.* --bc5cdr"):
        fill("bc5cdr", f"--bc5cdr={publishers}/gone.zip")
    with pytest.raises(SystemExit, match="no archive"):
        fill("bc5cdr", f"--bc5cdr={publishers}/pubchem/CID-MeSH")
    assert not Path("sources/bc5cdr").exists()
    fill("bc5cdr", "--bc5cdr=site/cdr.zip")
    fill("synonyms", "--mesh=site/mesh")
    Path("sources/bc5cdr/mine.txt").touch()
    fill("bc5cdr")
    assert len(list(Path("sources/bc5cdr").iterdir())) == 4 and (tmp_path / "site/cdr.zip").exists()
    assert sorted(path.name for path in Path("sources").iterdir()) == ["bc5cdr", "synonyms"]
