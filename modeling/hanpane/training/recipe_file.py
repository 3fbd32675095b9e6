"""Reading a recipe from YAML. An unknown key is an error."""

import dataclasses
import re
from collections.abc import Collection, Mapping
from functools import reduce
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import yaml

from hanpane.errors import HanpaneError, InputError
from hanpane.training.recipe import Recipe, check_keys


class _Loader(yaml.SafeLoader):
    """PyYAML follows YAML 1.1, in which 5e-4 is text."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"\d+(\.\d*)?[eE][-+]?\d+$"), list("0123456789"))


def read_recipe(path: str | PathLike[str], overrides: Collection[str] = ()) -> Recipe:
    """Read a recipe. Each override is `key=value`, such as `training.seed=2`.

    The key `extends` names one or more recipes, relative to this one, to start from. Later ones win, and sections merge
    key by key. The override `overlay=FILE` lays another file's keys over the recipe in the same way.
    """
    fields = _read_fields(Path(path), ())
    try:
        for override in overrides:
            if override.startswith("overlay="):
                fields = _merge(fields, _read_fields(Path(override.partition("=")[2]), ()))
            else:
                _override(fields, override)
        return _convert(fields, Recipe, "the recipe")
    except HanpaneError as error:
        raise InputError(path, str(error)) from error


def _read_fields(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in children:
        raise InputError(path, "this recipe extends itself")
    try:
        own = _convert(yaml.load(path.read_bytes(), _Loader), dict, "the recipe")
        parents = _convert(own.pop("extends", []), list[str], "extends")
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except (yaml.YAMLError, HanpaneError) as error:
        raise InputError(path, " ".join(str(error).split())) from error
    inherited = [_read_fields(path.parent / parent, (*children, path.resolve())) for parent in parents]
    return reduce(_merge, [*inherited, own])


def _merge(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merge(old.get(key), value) for key, value in new.items()}


def _override(fields: Any, override: str) -> None:
    dotted, equals, value = override.partition("=")
    *parents, key = dotted.split(".")
    try:
        for parent in parents:
            fields = fields[int(parent)] if isinstance(fields, list) else fields.setdefault(parent, {})
        if not equals:
            raise ValueError
        fields[key] = yaml.load(value, _Loader)
    except (ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError):
        raise HanpaneError(f"cannot apply {override!r}; an override looks like training.seed=2") from None


def _convert(value: Any, kind: Any, place: str) -> Any:
    if isinstance(kind, UnionType):
        return None if value is None else _convert(value, get_args(kind)[0], place)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return _convert_section(_convert(value, dict, place), kind, place)
    if get_origin(kind) is list:
        items = value if isinstance(value, list) else [value]
        return [_convert(item, get_args(kind)[0], place) for item in items]
    expected = get_origin(kind) or kind
    if not isinstance(value, int | float if expected is float else expected):
        raise HanpaneError(f"{place} must be of type {expected.__name__}, not {value!r}")
    return value


def _convert_section(values: Mapping[str, Any], kind: type, place: str) -> Any:
    hints = get_type_hints(kind)
    check_keys(values, hints, place)
    for entry in dataclasses.fields(kind):
        if entry.name not in values and entry.default is entry.default_factory is dataclasses.MISSING:
            raise HanpaneError(f"{place} lacks the key {entry.name!r}")
    return kind(**{key: _convert(value, hints[key], key) for key, value in values.items()})
