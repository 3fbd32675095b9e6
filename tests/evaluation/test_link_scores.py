from hanpane.documents import Document, Mention
from hanpane.evaluation.linking import score_gold_mentions, score_links
from hanpane.evaluation.scores import Counts
from hanpane.linking import Linker


def document(*ids_by_start):
    return Document("1", "x" * 20, [Mention(start, start + 1, "x", "Chemical", ids=ids) for start, ids in ids_by_start])


def test_span_and_id_must_both_be_right():
    a, b, retired = "MESH:D000001", "MESH:D000002", "MESH:C000003"
    gold = document((0, [a]), (1, [a]), (2, [a]), (3, [a, b]), (4, []), (5, [retired]), (6, [a]))
    predicted = document(
        (0, [a, "CID:1"]), (1, [b, a]), (2, ["CID:1"]), (3, [b]), (4, [a]), (5, [a]), (7, [a]), (8, [])
    )
    assert score_links([predicted], [gold], lambda id: id != retired) == Counts(correct=2, predicted=4, gold=5)


def test_gold_mentions_are_linked_without_being_changed():
    text = "caffeine (CF) or foobarol"
    spans = [(0, 8, "MESH:D002110"), (10, 12, "MESH:D002110"), (17, 25, "MESH:D014508")]
    gold = Document("1", text, [Mention(start, end, text[start:end], "Chemical", ids=[id]) for start, end, id in spans])
    assert score_gold_mentions([gold], Linker()) == Counts(correct=2, predicted=2, gold=3)
    assert [mention.ids for mention in gold.mentions] == [[id] for _, _, id in spans]
