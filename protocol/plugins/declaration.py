"""Checks what an added game says of itself, before it is played. Each check raises `BrokenRules`.

Python accepts a misspelt or clashing name in silence, and the game would then play by other rules
than its author wrote.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from inspect import get_annotations, isfunction
from typing import Any

from ..engine.bounds import LABEL
from ..engine.moves import plain_spelling
from ..engine.ranking import Ranking
from ..engine.rules import MOST_SEATS, MOST_TURNS, Rules, require
from ..games.catalogue import OFFICIAL
from ..settings import MatchSettings

_NAME = re.compile(r"[a-z][a-z0-9-]{0,31}")
_MEASURE = re.compile(r"[a-z][a-z0-9_]{0,31}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_TAKEN_NAMES = (*OFFICIAL, "arena", "otr")
_CONTRACT = {name for name in (*vars(Rules), *get_annotations(Rules)) if name[0] != "_"}
# The parts of `Rules` that follow from the others.
_RESERVED = {
    *("own_methods", "choice_set", "strategies", "has_fixed_moves", "has_seat_roles"),
    *("has_tournaments", "pledges", "settings", "with_settings"),
}


def name_fault(name: str) -> str | None:
    if not _NAME.fullmatch(name):
        return "use up to 32 small letters, digits and dashes, starting with a letter"
    return f"{name} is taken; choose another" if name in _TAKEN_NAMES else None


def check_declaration(rules: Rules) -> None:
    _check_names(rules)
    _check_attributes(rules)
    _check_choices(rules)
    _check_measures(rules)
    lines = rules.briefing(MatchSettings())
    is_lines = not isinstance(lines, str) and lines and all(type(line) is str for line in lines)
    require(is_lines, "briefing() must give a list of lines")
    _check_settings(rules)
    _check_earlier(rules)


def _authors_classes(rules: Rules) -> list[type]:
    ours = "anthill.protocol."
    return [cls for cls in type(rules).__mro__[:-1] if not cls.__module__.startswith(ours)]


def _check_names(rules: Rules) -> None:
    own = {name for cls in _authors_classes(rules) for name in (*vars(cls), *get_annotations(cls))}
    left_out = _CONTRACT - _RESERVED - own
    for name in sorted(name for name in own if name[0] != "_"):
        hides_method = isfunction(vars(Rules).get(name)) and not callable(getattr(rules, name))
        is_free = name not in _RESERVED and not hides_method
        require(is_free, f"{name}: Rules uses that name for something else, so rename yours")
        # Look for misspellings only in long names. Short ones, such as `move`, are often innocent.
        if name not in _CONTRACT and len(name) > 6:
            for meant in get_close_matches(name, left_out, n=1, cutoff=0.9):
                require(False, f"{name}: did you mean {meant}? If not, rename it")


def _check_attributes(rules: Any) -> None:
    for attribute in ("name", "title", "summary", "turn_name"):
        fault = f"{attribute}: give a line of up to 300 characters"
        require(_is_line(getattr(rules, attribute, None)), fault)
    has_plain_note = rules.points_note is None or _is_line(rules.points_note)
    require(has_plain_note, "points_note: give a line of up to 300 characters")
    require(not (fault := name_fault(rules.name)), f"name: {fault}")
    require(_is_between(rules.seats, 2, MOST_SEATS), f"seats: a game has 2 to {MOST_SEATS}")
    require(not callable(rules.longest), "longest: put @property above it")
    require(_is_between(rules.longest, 1, MOST_TURNS), f"longest: give 1 to {MOST_TURNS} turns")
    require(type(rules.talk) is bool, "talk: give True or False")
    require(isinstance(rules.ranking, Ranking), "ranking: give an instance, as in WinsRanking()")
    is_known = rules.house_strategy is None or rules.house_strategy in rules.strategies
    require(is_known, "house_strategy: give the name of one of own_strategies()")
    for attribute in ("shown_draws", "private_draws", "proposal_choices"):
        fault = f'{attribute}: give a tuple, as in ("card",) with its comma'
        require(not isinstance(getattr(rules, attribute), str), fault)


def _is_line(text: object) -> bool:
    if not isinstance(text, str):
        return False
    return bool(text.strip()) and len(text) <= 300 and not _CONTROL.search(text.strip())


def _is_between(number: object, least: int, most: int) -> bool:
    return type(number) is int and least <= number <= most


def _check_choices(rules: Rules) -> None:
    choices: object = getattr(rules, "choices", ())
    require(isinstance(choices, tuple), 'choices: give a tuple, as in ("left", "right")')
    takes_amounts = not choices and not rules.has_fixed_moves
    require(takes_amounts or len(rules.choices) > 1, "choices: give two or more, or legal_moves()")
    for choice in *rules.choices, *rules.proposal_choices:
        fault = f"choices: {choice!r} is not a word or two, of up to 32 characters"
        require(type(choice) is str and LABEL.fullmatch(choice), fault)
    is_distinct = len(set(map(plain_spelling, rules.choices))) == len(rules.choices)
    require(is_distinct, "choices: two are spelled alike")
    require(set(rules.synonyms.values()) <= set(rules.choices), "synonyms: each must mean a choice")


def _check_measures(rules: Any) -> None:
    fault = 'measures: give what each means by its name, as in {"offer": "The share offered."}'
    require(isinstance(rules.measures, Mapping), fault)
    for name, meaning in rules.measures.items():
        require(type(meaning) is str and _is_line(meaning), fault)
        is_name = type(name) is str and _MEASURE.fullmatch(name)
        require(is_name, f"measures: {name!r} is not up to 32 small letters, digits and _")
    is_measured = not rules.measures or "measure" in rules.own_methods
    require(is_measured, "measures: give the method measure() too")


def _check_settings(rules: Rules) -> None:
    for cls in _authors_classes(rules):
        if "__attrs_attrs__" not in vars(cls):
            for name, kind in get_annotations(cls).items():
                require(
                    name in _CONTRACT or name[0] == "_" or "ClassVar" in str(kind),
                    f"{name} has a type, so it is a setting, and would not be stored. Put "
                    f"@frozen(kw_only=True) from attrs above {cls.__name__}, or drop the type",
                )
    stored = rules.with_settings(rules.settings)
    require(stored.settings == rules.settings, "its settings must be plain values, such as numbers")


def _check_earlier(rules: Any) -> None:
    """A fault here would show only after an upgrade, by voiding the old version's games."""
    is_list = isinstance(rules.earlier, tuple | list)
    require(
        is_list and all(isinstance(old, Rules) for old in rules.earlier),
        "earlier: give a tuple of instances, as in (First(),) with its comma",
    )
    versions = [each.version for each in (rules, *rules.earlier)]
    require(
        all(type(version) is int for version in versions) and len(set(versions)) == len(versions),
        "version: give a whole number, and another one to each game in earlier",
    )
