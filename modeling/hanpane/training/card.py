"""A model card, made from the record of its run."""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from hanpane.runtimes.model_folder import CARD_FILE, ModelFolder
from hanpane.training import comparison
from hanpane.training.recipe import Card

_PAPERS = {
    "hanpane": "a HanPaNE model (Watanabe et al. 2019)",
    "mention2vec": "a Mention2Vec model (Stratos 2017)",
}
_METRICS = {"precision": "untyped precision", "recall": "untyped recall", "f1": "untyped F1", "typed_f1": "typed F1"}
_CREDITS = ("name", "credit", "terms", "labelled_by")
_LIMITS = [
    "Mentions never overlap or nest, and none crosses a tab or an empty line.",
    "Each figure comes from one training run. Expect lower ones on text unlike the training data.",
]
_USE = """\
```python
from transformers import pipeline

tagger = pipeline("token-classification", model=MODEL, aggregation_strategy="simple", trust_remote_code=True)
```

`MODEL` is this folder or its id on the Hub. With the `hanpane` package, `import hanpane.auto` takes the place of
`trust_remote_code`, and `hanpane tag --model MODEL` and `hanpane.Tagger(MODEL)` run it too.
The figures below are Tagger's."""


def write_card(folder: Path, card: Card, record: dict[str, Any]) -> None:
    config = ModelFolder(folder).config
    title = card.title or f"A tagger of {', '.join(config['mention_types'][:5])}"
    header = {
        **({"license": card.license} if card.license else {}),
        "library_name": "transformers",
        "pipeline_tag": "token-classification",
        "tags": ["named-entity-recognition", config["model_type"]],
        "widget": [{"text": text} for text in card.widget],
        **({"model-index": [_model_index(title, record["results"])]} if record["results"] else {}),
    }
    runs = list(_lineage(record))
    types = ", ".join(map(_plain, config["mention_types"]))
    parts = [
        f"---\n{_yaml(header)}---",
        f"# {_plain(title)}",
        card.description,
        f"This is {_PAPERS[config['model_type']]}, trained with hanpane {record['hanpane']}. Its types: {types}.",
        *("## Use", _USE),
        *("## Results", *_results(record)),
        *("## Training data", _data(runs)),
        card.notes,
        *("## Limits", "\n".join(f"- {limit}" for limit in [*card.limits, *_LIMITS])),
        "## Recipe",
        *(_stage(f"Stage {number}: " * (len(runs) > 1), run, _bare_recipe(run)) for number, run in enumerate(runs, 1)),
    ]
    (folder / CARD_FILE).write_text(_joined(parts), encoding="utf-8")


def joint_card(title: str, description: str, records: Mapping[str, dict[str, Any]]) -> str:
    """One card for several systems, given by name. Their recipes stand once, and then how each differs."""
    results = [{**row, "name": f"{name} on {row['name']}"} for name, run in records.items() for row in run["results"]]
    first, *others = records
    recipes = {name: _bare_recipe(run) for name, run in records.items()}
    parts = [
        f"---\n{_yaml({'license': 'apache-2.0', 'tags': ['named-entity-recognition']})}---",
        *(f"# {_plain(title)}", description),
        *("## Results", _scores(sorted(results, key=lambda row: row["split"]))),
        *("## Training data", _data([run for record in records.values() for run in _lineage(record)])),
        *("## Limits", "\n".join(f"- {limit}" for limit in _LIMITS)),
        *("## Recipes", _stage(f"{_plain(first)}: ", records[first], recipes[first])),
        *(
            _stage(f"{_plain(name)}, where it differs: ", records[name], _changes(recipes[first], recipes[name]))
            for name in others
        ),
    ]
    return _joined(parts)


def _joined(parts: Sequence[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    changed = {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
    return {
        key: _changes(old[key], value) if isinstance(value, dict) and isinstance(old.get(key), dict) else value
        for key, value in changed.items()
    }


def _lineage(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if record["started_from"]:
        yield from _lineage(record["started_from"])
    yield record


def _model_index(title: str, results: list[dict[str, Any]]) -> dict[str, Any]:
    entries = [
        {
            "task": {"type": "token-classification"},
            "dataset": {"name": row["name"], "type": _dataset_type(row["name"]), "split": row["split"]},
            "metrics": [{"type": key, "name": name, "value": row[key]} for key, name in _METRICS.items() if key in row],
        }
        for row in results
    ]
    return {"name": title, "results": entries}


def _dataset_type(name: str) -> str:
    """The Hub refuses a card whose dataset type is not like a repository's name."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower())) or "unknown"


def _results(record: dict[str, Any]) -> Iterator[str]:
    if record["results"]:
        yield _scores(record["results"])
    if tuned := record.get("comparison"):
        header, *rows = comparison.table(tuned)
        yield from (comparison.heading(tuned), _table(header, rows), comparison.verdict(tuned))
    elif not record["results"]:
        yield "This model was not scored: its run had no validation or test data."


def _scores(results: list[dict[str, Any]]) -> str:
    rows = [
        [
            row["name"],
            row["split"],
            f"{row['documents']:,}",
            *(f"{row[key]:.2f}" if key in row else "" for key in _METRICS),
        ]
        for row in results
    ]
    table = _table(["data", "split", "documents", *_METRICS.values()], rows)
    return f"{table}\n\nA mention counts when both its character offsets are right; for typed F1, its type too."


def _data(runs: list[dict[str, Any]]) -> str:
    rows = {
        (
            source["name"],
            f"{source['documents']:,}",
            f"{source['mentions']:,}",
            f"model-labelled, by {source['labelled_by']}" if source["labelled_by"] else "as in the source",
            source["credit"] or "not stated",
            source["terms"] or "not stated",
        ): None
        for run in runs
        for source in run["data"]
    }
    return _table(["source", "documents", "mentions", "labels", "credit", "terms"], list(map(list, rows)))


def _bare_recipe(run: dict[str, Any]) -> dict[str, Any]:
    recipe = dict(run["recipe"])
    for key in {"train", "validation"} & recipe.keys():
        sources = recipe[key] if key == "train" else [recipe[key]]
        bare = [{name: value for name, value in source.items() if name not in _CREDITS} for source in sources]
        recipe[key] = bare if key == "train" else bare[0]
    return recipe


def _stage(label: str, run: dict[str, Any], recipe: dict[str, Any]) -> str:
    summary = f"{label}{run['steps']:,} steps in {run['precision']}, {run['processes']} × {run['hardware']}"
    text = _yaml(recipe)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"<details><summary>{summary}</summary>\n\n{fence}yaml\n{text}{fence}\n\n</details>"


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *([_plain(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(text: str) -> str:
    """Names of files and types come from the data, and must stay text."""
    return re.sub(r"([\\|*`\[\]])", r"\\\1", html.escape(" ".join(text.split()), quote=False))


def _yaml(value: Any) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=120)
