import pytest

TEMPLATES = [
    "<!DOCTYPE PubmedArticleSet {dtd}><PubmedArticleSet><MedlineCitation><PMID>1</PMID><Article><Abstract>"
    '<AbstractText Label="{attribute}">{text}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticleSet>',
    '<!DOCTYPE article {dtd}><article><body><p id="{attribute}">{text}</p></body></article>',
    "<!DOCTYPE collection {dtd}><collection><document><id>1</id><passage>"
    '<infon key="{attribute}"/><offset>0</offset><text>{text}</text></passage></document></collection>',
]
NESTED = '[<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)) + "]"


@pytest.fixture(params=TEMPLATES, ids=["pubmed", "jats", "bioc"])
def xml(request):
    return lambda dtd, text="", attribute="": request.param.format(dtd=dtd, text=text, attribute=attribute)


def test_an_external_entity_is_not_read(xml, refusal, tmp_path):
    (tmp_path / "private").write_text("hidden words")
    message = refusal("a.xml", xml(f'[<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]', "&x;"))
    assert "not expanded" in message
    assert "hidden words" not in message


@pytest.mark.parametrize("dtd", ['SYSTEM "{}"', '[<!ENTITY % more SYSTEM "{}"> %more;]'])
def test_an_external_dtd_is_not_read(xml, read, tmp_path, dtd):
    (tmp_path / "other.dtd").write_text("<!a DTD that would not parse")
    assert read("a.xml", xml(dtd.format((tmp_path / "other.dtd").as_uri()), "urea"))[0].text == "urea"


@pytest.mark.parametrize("place", ["text", "attribute"])
@pytest.mark.parametrize("use", ["&e1;", "&e9;"])
def test_nested_entities_are_refused(xml, refusal, place, use):
    assert "entit" in refusal("a.xml", xml(NESTED, **{place: use}))


def test_standard_named_characters_need_no_dtd(xml, read):
    assert read("a.xml", xml('SYSTEM "x.dtd" [<!ENTITY beta "&#946;">]', "&alpha;, &beta;"))[0].text == "α, β"


@pytest.mark.parametrize("dtd", ["", 'SYSTEM "x.dtd"'])
def test_an_unknown_entity_is_not_dropped(xml, refusal, dtd):
    assert "unheard" in refusal("a.xml", xml(dtd, "a &unheard; b"))


def test_nesting(xml, read, refusal):
    assert read("a.xml", xml("", "<i>" * 240 + "urea" + "</i>" * 240))[0].text == "urea"
    assert "256 levels" in refusal("a.xml", xml("", "<i>" * 5000 + "</i>" * 5000))
