"""Checks on what a game's code returns, so that no bad value reaches a view or the store.

Each accepts its value, or raises `BrokenRules`.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from math import isfinite
from typing import Any

import msgspec

from ..errors import Refusal
from ..views import Amount, Move
from .moves import Legal, amounts_in, read_move
from .rules import LONGEST_TEXT, MOST_POINTS, NOT_APPLIED, BrokenRules, ByTurn, Measured
from .visibility import EVERYONE, NOBODY, Audience, Fact

MOST_AMOUNTS, MOST_FACTS, LONGEST_FACT_BYTES = 32, 128, 32_768
_LEAST_POINTS = -MOST_POINTS
_NO_NAMES = frozenset[str]()
LABEL = re.compile(r"\w([\w .+-]{0,30}\w)?")  # of a choice, a role, an amount or a fact
_LABEL_IN_WORDS = "a word or two, of up to 32 characters"
_is_label = lru_cache(maxsize=1024)(LABEL.fullmatch)


def length(turns: int, longest: int) -> int:
    if type(turns) is not int or not 1 <= turns <= longest:
        raise BrokenRules(
            f"length() gave {turns!r}, and must give 1 to longest, which is {longest}"
        )
    return turns


def legal_moves(legal: Any, choices: frozenset[str]) -> Legal:
    if type(legal) is Amount:
        return _amount(legal)
    if type(legal) not in (tuple, list):  # a set has another order after a restart
        kinds = "a tuple of choices, an Amount, or a tuple of those"
        raise BrokenRules(f"legal_moves() gave a {type(legal).__name__}, and must give {kinds}")
    if legal and all(type(each) is Amount for each in legal):
        if not len({_amount(each).name for each in legal}) == len(legal) <= MOST_AMOUNTS:
            wanted = f"up to {MOST_AMOUNTS} amounts, each with a name of its own"
            raise BrokenRules(f"legal_moves() must give {wanted}")
    elif not choices.issuperset(legal):
        wanted = "only words that are in choices, or only amounts"
        raise BrokenRules(f"legal_moves() gave {legal!r:.200}, and must give {wanted}")
    return tuple(legal)


def _amount(amount: Amount) -> Amount:
    label("the name of an Amount", amount.name)
    least, most = amount.least, amount.most
    if not (type(least) is type(most) is int and _LEAST_POINTS <= least <= most <= MOST_POINTS):
        wanted = f"whole numbers, the least first, each at most {MOST_POINTS:,} in size"
        raise BrokenRules(f"legal_moves() gave {amount!r}, whose bounds must be {wanted}")
    return amount


def label(source: str, text: Any) -> str:
    if type(text) is not str or not _is_label(text):
        raise BrokenRules(f"{source} is {text!r:.60}, and must be {_LABEL_IN_WORDS}")
    return text


def house_choice(choice: Move, legal: Legal) -> Move:
    try:
        return read_move(choice, legal)
    except Refusal:
        fault = f"a house player chose {choice!r}, and its legal moves were {legal!r:.200}"
        raise BrokenRules(fault) from None


def moves(
    made: list[Move | None], chosen: list[Move | None], legal: list[Legal], choices: frozenset[str]
) -> list[Move | None]:
    if len(made) == len(chosen):
        for move, choice, allowed in zip(made, chosen, legal, strict=True):
            if not _is_like(move, choice, allowed, choices):
                break
        else:
            return made
    wanted = "keep each None, and give choices, or amounts within their bounds"
    raise BrokenRules(f"moves() gave {made!r} for {chosen}: {wanted}")


def _is_like(move: Any, choice: Move | None, legal: Legal, choices: frozenset[str]) -> bool:
    if type(move) is not type(choice):
        return False
    if type(move) is str:
        return move in choices
    amounts = amounts_in(legal)
    if isinstance(move, dict):
        return len(move) == len(amounts) and all(move.get(each.name) in each for each in amounts)
    return move is None or move in amounts[0]


def points(scored: list[int], seats: int, source: str = "points()") -> list[int]:
    if type(scored) is list and len(scored) == seats:
        for each in scored:
            if type(each) is not int or not _LEAST_POINTS <= each <= MOST_POINTS:
                break
        else:
            return scored.copy()
    wanted = f"a list of {seats} whole numbers, each at most {MOST_POINTS:,} in size"
    raise BrokenRules(f"{source} gave {scored!r}, and must give {wanted}")


def words(text: str | None, longest: int = LONGEST_TEXT) -> str | None:
    if text is not None and (type(text) is not str or len(text) > longest):
        raise BrokenRules(f"it gave {text!r:.60} where text of up to {longest} characters belongs")
    if text:
        text.encode()  # half a surrogate pair raises here, and not in some later reply
    return text


def seats_of(source: str, given: Collection[int], seats: int) -> Collection[int]:
    for seat in given:
        if type(seat) is not int or not 0 <= seat < seats:
            raise BrokenRules(
                f"{source} gave the seat {seat!r:.60}, and seats are 0 to {seats - 1}"
            )
    return given


def audience(source: str, given: Any, seats: int) -> Audience:
    if given is not EVERYONE and given is not NOBODY:
        if type(given) is not Audience:
            wanted = "EVERYONE, NOBODY, or only() with some seats"
            raise BrokenRules(f"{source} gave {given!r:.60}, and must give {wanted}")
        seats_of(source, given.seats or (), seats)
    return given


def facts(source: str, given: Iterable[Any], seats: int) -> list[Fact]:
    """Checks facts, and copies each value so that a later change of state cannot alter it."""
    checked: list[Fact] = []
    for fact in given:
        if type(fact) is not Fact or len(checked) == MOST_FACTS:
            raise BrokenRules(f"{source} must give up to {MOST_FACTS} of Fact, not {fact!r:.60}")
        label("the name of a Fact", fact.name)
        audience(source, fact.seen_by, seats)
        if fact.seat is not None:
            seats_of(source, [fact.seat], seats)
        is_simple = fact.value is None or type(fact.value) is bool
        checked.append(fact if is_simple else Fact(fact.name, _json(fact), fact.seen_by, fact.seat))
    return checked


def _json(fact: Fact) -> Any:
    text = msgspec.json.encode(fact.value, order="deterministic")
    if len(text) > LONGEST_FACT_BYTES:
        raise BrokenRules(f"a fact is over {LONGEST_FACT_BYTES:,} bytes long")
    return msgspec.json.decode(text)


def measured(
    turns: Sequence[Measured], names: Collection[str], seat: int | None = None
) -> dict[str, ByTurn]:
    """Gives a seat's measures by name, as two columns each: those are quicker to check and add.

    `seat` is given with the turns of a whole game, so that a fault can say where it is.
    """
    try:
        columns = _columns(turns)
        for name, (amounts, out_ofs) in columns.items():
            total = sum(amounts) + sum(out_ofs)  # one number of NumPy's makes the sum one too
            if type(total) is not int or name not in names or min(out_ofs) < 0:
                break
        else:
            return columns
    except Exception:  # the checks below say what is wrong
        pass
    plain: list[Measured] = []
    for number, given in enumerate(turns, 1):
        source = "measure()" if seat is None else f"in turn {number}, measure() for seat {seat}"
        plain.append(_plain_measures(source, given, names))
    return _columns(plain)


def _columns(turns: Sequence[Measured]) -> dict[str, ByTurn]:
    columns: dict[str, ByTurn] = {}
    for name in sorted(_NO_NAMES.union(*turns)):
        amounts, out_ofs = columns[name] = [], []
        for given in turns:
            amount, out_of = given.get(name, NOT_APPLIED)
            amounts.append(amount)
            out_ofs.append(out_of)
    return columns


def _plain_measures(source: str, given: Any, names: Collection[str]) -> Measured:
    if not isinstance(given, Mapping):
        wanted = "a dict of measures by name, which is {} if none applies"
        raise BrokenRules(f"{source} gave {given!r:.60}, and must give {wanted}")
    plain: dict[str, tuple[float, float]] = {}
    for name, pair in given.items():
        if name not in names:
            raise BrokenRules(f"{source} gave {name!r:.60}, which is not in measures")
        try:
            amount, out_of = plain[name] = _plain_pair(*pair)
        except (TypeError, ValueError, OverflowError):
            fault = "must give a pair of numbers: an amount, and what it could have been"
        else:
            if not isfinite(amount + out_of):
                fault = "both numbers must be finite. Leave out a measure that does not apply"
            elif out_of < 0:
                fault = "the second number, what it could have been, must not be negative"
            else:
                continue
        raise BrokenRules(f"{source} gave {pair!r:.60} for {name}, and {fault}")
    return plain


def _plain_pair(amount: Any, out_of: Any) -> tuple[float, float]:
    """As Python's own numbers, which alone can be saved. Adding 0 refuses text."""
    first, second = float(amount + 0), float(out_of + 0)
    return (int(first), int(second)) if first % 1 == second % 1 == 0 else (first, second)


def whole_numbers(source: str, numbers: Iterable[int], most: int = 2**40) -> None:
    """Checks for whole numbers. The default limit keeps any sum of them small enough to store."""
    for each in numbers:
        if not isinstance(each, int) or abs(each) > most:  # pyright: ignore[reportUnnecessaryIsInstance]
            raise BrokenRules(f"{source} gave {each!r:.60} where a whole number belongs")


def tally(counts: Mapping[str, int]) -> None:
    if any(type(key) is not str for key in counts):
        raise BrokenRules(f"tally() gave {counts!r:.60}, and its keys must be text")
    whole_numbers("tally()", counts.values())
