"""Checks on what a game's code returns, so that no bad value reaches a view or the store.

Each accepts its value, or raises `BrokenRules`.
"""

from collections.abc import Iterable, Mapping

from .rules import LONGEST_TEXT, MOST_POINTS, BrokenRules


def length(turns: int, longest: int) -> int:
    if type(turns) is not int or not 1 <= turns <= longest:
        raise BrokenRules(
            f"length() gave {turns!r}, and must give 1 to longest, which is {longest}"
        )
    return turns


def legal_moves(legal: tuple[str, ...], choices: tuple[str, ...]) -> tuple[str, ...]:
    if type(legal) not in (tuple, list):  # a set has another order after a restart
        raise BrokenRules(f"legal_moves() gave a {type(legal).__name__}, and must give a tuple")
    if not legal or not all(map(choices.__contains__, legal)):
        raise BrokenRules(f"legal_moves() gave {legal!r}, and must give one or more of choices")
    return tuple(legal)


def house_choice(choice: str, legal: tuple[str, ...]) -> str:
    if choice not in legal:
        raise BrokenRules(f"a house player chose {choice!r}, and its legal moves were {legal}")
    return choice


def moves(
    made: list[str | None], chosen: list[str | None], choices: tuple[str, ...]
) -> list[str | None]:
    if made != chosen and (
        len(made) != len(chosen)
        or any(m not in (choices if c else (None,)) for m, c in zip(made, chosen, strict=True))
    ):
        raise BrokenRules(f"moves() gave {made!r} for {chosen}: keep each None, and give choices")
    return made


def points(scored: list[int], seats: int) -> list[int]:
    if type(scored) is list and len(scored) == seats:
        for each in scored:
            if type(each) is not int or not -MOST_POINTS <= each <= MOST_POINTS:
                break
        else:
            return scored.copy()
    wanted = f"a list of {seats} whole numbers, each at most {MOST_POINTS:,} in size"
    raise BrokenRules(f"points() gave {scored!r}, and must give {wanted}")


def words(text: str | None, longest: int = LONGEST_TEXT) -> str | None:
    if text is not None and (type(text) is not str or len(text) > longest):
        raise BrokenRules(f"it gave {text!r:.60} where text of up to {longest} characters belongs")
    if text:
        text.encode()  # half a surrogate pair raises here, and not in some later reply
    return text


def whole_numbers(source: str, numbers: Iterable[int], most: int = 2**40) -> None:
    """By default they are small enough that any sum of them fits the store."""
    for each in numbers:
        if not isinstance(each, int) or abs(each) > most:  # pyright: ignore[reportUnnecessaryIsInstance]
            raise BrokenRules(f"{source} gave {each!r:.60} where a whole number belongs")


def tally(counts: Mapping[str, int]) -> None:
    if any(type(key) is not str for key in counts):
        raise BrokenRules(f"tally() gave {counts!r:.60}, and its keys must be text")
    whole_numbers("tally()", counts.values())
