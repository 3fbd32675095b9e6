import torch

from hanpane import DEFAULT_MODEL, Document
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.torch_loading import load_model
from hanpane.training.recipe import LexiconRecipe, Recipe, Source
from hanpane.training.setup import starting_point

TEXT = "We gave zorbitan and folic acid."


def test_a_trained_model_takes_a_further_list_and_starts_with_the_same_answers(tmp_path):
    folder = ModelFolder(DEFAULT_MODEL)
    lexicon = folder.lexicon()
    (tmp_path / "new.txt").write_text("zorbitan\n")
    lists = ["not read again"] * lexicon.names.count + [str(tmp_path / "new.txt")]
    recipe = Recipe("out", [Source([])], start_from=DEFAULT_MODEL, lexicon=LexiconRecipe(max_words=0, name_lists=lists))
    model, tokenizer = starting_point(recipe, [[Document("1", TEXT)]])

    inputs = tokenizer(TEXT, return_tensors="pt")
    places = inputs["name_places"][0]
    assert places[:, -1].nonzero().tolist() == [[2]]
    assert places[:, :-1].tolist() == lexicon.split_and_encode([TEXT]).name_places.tolist()
    before = load_model(folder).eval()(**{**inputs, "name_places": places[None, :, :-1]}, output_hidden_states=True)
    torch.testing.assert_close(
        model.eval()(**inputs, output_hidden_states=True).hidden_states[-1], before.hidden_states[-1]
    )
