"""The recipe that `hanpane train` makes up for a user's own annotations."""

from collections.abc import Sequence
from math import inf
from typing import Any

from hanpane.documents import Document
from hanpane.tagging.abbreviations import find_definitions
from hanpane.training.recipe import Recipe, Source

_WINDOWS_A_STEP = 16
_CHARACTERS_A_WINDOW = 700
_EPOCHS = 15
_LEAST_KEEP, _MOST_KEEP = 2.0, 4.0  # a longer run drifts further, so it is held harder
_FEWEST_STEPS, _MOST_STEPS = 250, 10_000
# Up to this many mentions are learnt in a short, slow run, and a longer one only disturbs other answers.
_A_HANDFUL, _GENTLE_STEPS, _GENTLE_RATE = 30, 120, 0.001
# With fewer documents, a tenth of them says little and is missed in training.
_DOCUMENTS_FOR_HOLDING_OUT = 100
# The default model's sizes.
_NEW_MODEL = {
    "char_embedding_size": 32,
    "char_hidden_size": 78,
    "word_projection_size": 128,
    "spacing_size": 4,
    "hidden_size": 126,
    "num_hidden_layers": 2,
    "mention_hidden_size": 46,
    "type_hidden_size": 64,
}


def fine_tuning_recipe(
    source: Source,
    documents: Sequence[Document],
    *,
    start_from: str | None,
    forget: bool = False,
    validation: Source | None = None,
    steps: int | None = None,
    seed: int = 0,
    **fields: Any,
) -> Recipe:
    """`fields` are further fields of the recipe, such as `output_dir`."""
    keeps = bool(start_from) and not forget
    windows_a_step = _WINDOWS_A_STEP // 2 if keeps else _WINDOWS_A_STEP  # made-up text takes the place of the rest
    an_epoch = sum(len(document.text) for document in documents) / _CHARACTERS_A_WINDOW / windows_a_step
    is_gentle = keeps and not steps and sum(len(document.mentions) for document in documents) <= _A_HANDFUL
    steps = steps or min(max(round(_EPOCHS * an_epoch), _GENTLE_STEPS if is_gentle else _FEWEST_STEPS), _MOST_STEPS)
    model = {"dropout": 0.15} if keeps else {"dropout": 0.3, **_conventions(documents)}
    interval = max(steps // 5, 1)
    return Recipe(
        train=[source],
        validation=validation,
        hold_out=0.1 if validation is None and len(documents) >= _DOCUMENTS_FOR_HOLDING_OUT else 0.0,
        start_from=start_from,
        keep=min(_LEAST_KEEP * max(steps / _FEWEST_STEPS, 1), _MOST_KEEP) if keeps else 0.0,
        model={**({} if start_from else _NEW_MODEL), **model, "word_dropout": 0.1},
        rare_unknown=0.0 if start_from else 0.25,
        precision="auto",
        training={
            "max_steps": steps,
            "per_device_train_batch_size": windows_a_step,
            "learning_rate": _GENTLE_RATE if is_gentle else 0.003 if start_from else 0.005,
            "adam_beta2": 0.98,
            "max_grad_norm": 0.25,
            "warmup_steps": steps // 20,
            "metric_for_best_model": "typed_f1" if any(m.type for d in documents for m in d.mentions) else "untyped_f1",
            **dict.fromkeys(("eval_steps", "save_steps", "logging_steps"), interval),
            "seed": seed,
        },
        **fields,
    )


def _conventions(documents: Sequence[Document]) -> dict[str, bool]:
    """Spread short forms, and those of two letters, if the annotations mark most that stand for a mention."""
    marked: dict[bool, list[bool]] = {False: [], True: []}
    for document in documents:
        starts = {mention.end: mention.start for mention in document.mentions}
        for definition in find_definitions(document.text):
            if starts.get(definition.long_end, inf) <= definition.long_start:
                marked[len(definition.short) == 2].append(definition.short_end in starts)
    longer, two_letters = (2 * sum(flags) > len(flags) for flags in marked.values())
    return {"abbreviations": longer, "two_letter_abbreviations": two_letters}
