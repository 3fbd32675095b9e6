"""Reading a recipe from YAML. An unknown key is an error."""

import dataclasses
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import reduce
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints
from urllib.parse import quote, unquote

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from hanpane.errors import HanpaneError, InputError
from hanpane.training.recipe import Recipe, check_keys


class _Loader(yaml.SafeLoader):
    """PyYAML follows YAML 1.1, in which 5e-4 is text."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"\d+(\.\d*)?[eE][-+]?\d+$"), list("0123456789"))
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)  # a run's folder may be a date


def read_recipe(path: str | PathLike[str], overrides: Collection[str] = ()) -> Recipe:
    """Read a recipe. Each override is `key=value`, such as `training.seed=2`.

    The key `extends` names one or more recipes, relative to this one, to start from. Later ones win, and sections merge
    key by key. The override `overlay=FILE` lays another file's keys over the recipe in the same way.
    """
    fields = _read_fields(Path(path), ())
    try:
        return _convert(reduce(_override, overrides, fields), Recipe, "the recipe")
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
    try:
        return reduce(_merge, [*inherited, own])
    except OmegaConfBaseException as error:
        raise InputError(path, f"{error.full_key}: {str(error).splitlines()[0]}") from error


def _merge(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    # One source may stand for a list of them, and OmegaConf puts neither in the other's place.
    old = {key: value for key, value in old.items() if isinstance(value, list) == isinstance(new.get(key, value), list)}
    return _plain(OmegaConf.merge(_inert(old), _inert(new)))


def _override(fields: dict[str, Any], override: str) -> dict[str, Any]:
    key, equals, value = override.partition("=")
    if key == "overlay":
        return _merge(fields, _read_fields(Path(value), ()))
    with suppress(OmegaConfBaseException, ValueError, TypeError, yaml.YAMLError):
        if equals:
            config = OmegaConf.create(_inert(fields))
            OmegaConf.update(config, key, _inert(yaml.load(value, _Loader)), merge=False)
            return _plain(config)
    raise HanpaneError(f"cannot apply {override!r}; an override looks like training.seed=2")


def _inert(value: Any) -> Any:
    """OmegaConf gives `${...}` and `???` a meaning, and a recipe does not."""
    return _each_text(quote, value)


def _plain(config: Any) -> Any:
    return _each_text(unquote, OmegaConf.to_container(config))


def _each_text(change: Callable[[str], str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(change, item) for item in value]
    return change(value) if isinstance(value, str) else value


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
