"""Settings: their keys, their checks and how their layers combine."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, get_args

from ngram_lsp.config.exclusion import Exclusion
from ngram_lsp.config.paths import USER_SETTINGS, confined
from ngram_lsp.errors import UserError
from ngram_lsp.preferences import Code, Dialect, Sensitivity

Layer = dict[str, Any]  # checked values, by the name of their field in `Settings`

# Editors keep these in the same section, for their own use.
_CLIENT_KEYS = {"executable", "trace"}
# Native code reads a rescorer, and an editor's settings may come from the workspace.
ONLY_THE_USERS = {"rescorer", "rescorer_wait"}


class Problem(NamedTuple):
    message: str
    may_exclude: bool  # whether the setting that is lost could have kept a file from being read


Report = Callable[[Problem], None]


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    sensitivity: Sensitivity = "normal"
    dialect: Dialect = "any"
    disable: frozenset[Code] = frozenset()
    highlight_below: float = 0.0
    completion: bool = True
    ghost_text: bool = True
    model: Path | None = None
    shared_model: Path | None = None
    rescorer: Path | None = None
    rescorer_wait: float = 0.25
    exclude: tuple[str, ...] = ()
    read_code: bool = False
    ignore_patterns: tuple[str, ...] = ()
    terms: tuple[tuple[str, str], ...] = ()  # each with its replacement, or "" if it has none
    prose_macros: Mapping[str, tuple[int, ...]] = field(default_factory=dict)


def combine(user: Layer, editor: Layer, project: Layer, options: Layer) -> Settings:
    """Later layers win, but patterns and tables add up, and an editor can always switch off."""
    layers = (user, editor, project, options)
    values = user | editor | project
    disable = values.get("disable", frozenset()) | options.get("disable", frozenset())
    values |= options | {"disable": disable}
    for name in "exclude", "ignore_patterns":
        values[name] = tuple(pattern for layer in layers for pattern in layer.get(name, ()))
    for name in "terms", "prose_macros":
        values[name] = {key: each for layer in layers for key, each in layer.get(name, {}).items()}
    values["terms"] = tuple(values["terms"].items())
    if editor.get("enabled") is False:
        values["enabled"] = False
    return Settings(**values)


def file_layer(text: str, path: Path, report: Report, root: Path | None = None) -> Layer:
    """The valid settings of a TOML file. Given a project's `root`, paths must stay inside it."""
    import tomllib

    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML, so it is not used: {error}") from error
    return _checked(values, str(path), path.parent, report, root, is_the_users=root is None)


def editor_layer(values: object, report: Report, folder: Path = Path()) -> Layer:
    """The valid settings among an editor's, where null and "" stand for "not set"."""
    if not isinstance(values, Mapping):
        if values:
            report(Problem("Editor settings: expected a table of settings.", may_exclude=True))
        return {}
    chosen = {
        key: value
        for key, value in values.items()
        if value not in (None, "") and key not in _CLIENT_KEYS
    }
    return _checked(chosen, "Editor settings", folder, report, None, is_the_users=False)


def _checked(
    values: Mapping[str, object],
    origin: str,
    folder: Path,
    report: Report,
    root: Path | None,
    is_the_users: bool,
) -> Layer:
    layer: Layer = {}
    for key, value in values.items():
        name = re.sub("(?<=[a-z])(?=[A-Z])|-", "_", key).lower()
        try:
            if name in ONLY_THE_USERS and not is_the_users:
                raise UserError(f'"{key}" can be set only in your own {USER_SETTINGS}.')
            layer[name] = _checked_value(name, key, value, folder, root)
        except UserError as error:
            report(Problem(f"{origin}: {error}", _may_exclude(name, value)))
    return layer


def _checked_value(name: str, key: str, value: object, folder: Path, root: Path | None) -> object:
    if name not in _CHECKS:
        raise UserError(f'unknown setting "{key}". {_advice(name)}')
    try:
        checked = _CHECKS[name](value)
        if isinstance(checked, Path):
            return confined(folder / checked, root) if root else folder / checked
    except ValueError as expected:
        raise UserError(f'"{key}" must be {expected}, not {value!r:.80}.') from None
    except UserError as error:
        raise UserError(f'"{key}": {error}') from error
    return checked


def _may_exclude(name: str, value: object) -> bool:
    """Also true of `exclude` mistyped, called something else, or put under a table's heading."""
    if name not in _CHECKS and isinstance(value, list):
        return True
    if isinstance(value, Mapping) and "exclu" in repr(value).lower():
        return True
    return "exclu" in name or _closest_key(name) == "exclude"


def _closest_key(name: str) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(name[:80], _CHECKS, n=1)), None)


def _advice(name: str) -> str:
    close = _closest_key(name)
    advice = f'Did you mean "{close}"?' if close else f"The settings are {', '.join(_CHECKS)}."
    return advice.replace("_", "-")


# Each check returns the value to keep, or raises ValueError saying what it expected.


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _alternatives(literal: object) -> str:
    *others, last = (f'"{choice}"' for choice in get_args(literal))
    return f"{', '.join(others)} or {last}"


def _one_of(literal: object) -> Callable[[object], object]:
    def check(value: object) -> object:
        if value not in get_args(literal):
            raise ValueError(_alternatives(literal))
        return value

    return check


def _codes(value: object) -> frozenset[Code]:
    if not isinstance(value, list) or any(code not in get_args(Code) for code in value):
        raise ValueError(f"a list of {_alternatives(Code)}")
    return frozenset(value)


def _probability(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1:
        raise ValueError("a probability below 1, such as 1e-7 (0 is off)")
    return float(value)


def _seconds(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 60:
        raise ValueError("a number of seconds from 0 to 60")
    return float(value)


def _file(value: object) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError("a file's path")
    try:
        return Path(value).expanduser()
    except RuntimeError as error:
        raise ValueError("a path in a home folder that exists") from error


def exclude_patterns(value: object) -> tuple[str, ...]:
    expected = 'a list of .gitignore patterns, such as ["drafts/"]'
    if not isinstance(value, list) or not all(isinstance(line, str) for line in value):
        raise ValueError(expected)
    try:
        Exclusion(value)
    except ValueError as error:
        raise ValueError(expected) from error
    return tuple(value)


def _expressions(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(each, str) and each for each in value):
        raise ValueError("a list of regular expressions, such as ['JIRA-[0-9]+']")
    return tuple(value)


def _terms(value: object) -> dict[str, str]:
    if value == []:  # Lua cannot tell an empty table from an empty list
        return {}
    if not isinstance(value, Mapping) or not all(
        term.strip() and isinstance(replacement, str) for term, replacement in value.items()
    ):
        raise ValueError('a table of replacements, such as { whitelist = "allowlist", very = "" }')
    return {" ".join(term.split()): " ".join(new.split()) for term, new in value.items()}


def _macros(value: object) -> dict[str, tuple[int, ...]]:
    if value == []:  # Lua cannot tell an empty table from an empty list
        return {}
    if not isinstance(value, Mapping) or not all(
        isinstance(numbers, list) and all(type(n) is int and 1 <= n <= 9 for n in numbers)
        for numbers in value.values()
    ):
        raise ValueError("a table of argument numbers from 1 to 9, such as { note = [2] }")
    return {name.removeprefix("\\"): tuple(numbers) for name, numbers in value.items()}


_CHECKS: dict[str, Callable[[object], object]] = {
    "enabled": _switch,
    "sensitivity": _one_of(Sensitivity),
    "dialect": _one_of(Dialect),
    "disable": _codes,
    "highlight_below": _probability,
    "completion": _switch,
    "ghost_text": _switch,
    "model": _file,
    "shared_model": _file,
    "rescorer": _file,
    "rescorer_wait": _seconds,
    "exclude": exclude_patterns,
    "read_code": _switch,
    "ignore_patterns": _expressions,
    "terms": _terms,
    "prose_macros": _macros,
}
