"""What a seat may do in a turn, and how its answer is read."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

import msgspec

from ..errors import Refusal
from ..views import Amount, Move, PlayerView

# Words to choose from, one amount, or several amounts. A seat with `()` sits the turn out.
Legal = tuple[str, ...] | Amount | tuple[Amount, ...]
_SEPARATORS = str.maketrans("- ", "__")


def legal_in(view: PlayerView) -> Legal:
    amounts = view.amounts
    return amounts[0] if len(amounts) == 1 else amounts or view.choices


def amounts_in(legal: Legal) -> tuple[Amount, ...]:
    if isinstance(legal, Amount):
        return (legal,)
    return cast("tuple[Amount, ...]", legal) if legal and type(legal[0]) is not str else ()


def words_in(legal: Legal) -> tuple[str, ...]:
    return () if amounts_in(legal) else cast("tuple[str, ...]", legal)


def in_words(legal: Legal) -> str:
    """Describes the legal moves, to follow "send" or "set to". It quotes no player's text."""
    match amounts_in(legal):
        case []:
            return f"one of: {', '.join(words_in(legal))}"
        case [amount]:
            return f"a whole number from {amount.least} to {amount.most}"
        case amounts:
            fields = ", ".join(f'"{each.name}": {each.least} to {each.most}' for each in amounts)
            return f"an object with a whole number for each name: {{{fields}}}"


def read_move(given: object, legal: Legal, synonyms: Mapping[str, str] = {}) -> Move:
    """The legal move that `given` plainly means. Raises `Refusal` if there is none."""
    if not isinstance(legal, Amount) and not (legal and type(legal[0]) is Amount):
        return read_choice(str(given), cast("tuple[str, ...]", legal), synonyms)
    amounts = amounts_in(legal)
    numbers = numbers_in(given, amounts[0].name)
    if len(numbers) != len(amounts) or not all(numbers.get(a.name) in a for a in amounts):
        message = f"That is not a legal move. Send {in_words(legal)}."
        raise Refusal("invalid_move", message, amounts=amounts)
    if isinstance(legal, Amount):
        return numbers[legal.name]
    return {amount.name: numbers[amount.name] for amount in amounts}


def numbers_in(given: object, name: str) -> dict[str, int]:
    """The whole numbers in `given` by name, where a lone number gets `name`.

    A string is read as JSON first, because tools often send numbers that way.
    """
    if type(given) is int:
        return {name: given}
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        if isinstance(given, str):
            given = msgspec.json.decode(given)
        named: Any = given if isinstance(given, dict) else {name: given}
        return msgspec.convert(named, dict[str, int], strict=False)
    return {}


def read_choice(text: str, choices: Sequence[str], synonyms: Mapping[str, str] = {}) -> str:
    """The word among `choices` that `text` plainly means. Raises `Refusal` if there is none."""
    if text in choices:
        # The rules' own string, so that no turn keeps a copy of it.
        return choices[choices.index(text)]
    word = plain_spelling(text)
    for choice in choices:
        if word == plain_spelling(choice) or synonyms.get(word) == choice:
            return choice
    message = f"That is not a legal move. Send exactly {in_words(tuple(choices))}."
    raise Refusal("invalid_move", message, choices=choices)


def plain_spelling(choice: str) -> str:
    return choice.strip().casefold().translate(_SEPARATORS)


def move_text(move: Move) -> str:
    """The move as it is stored and shown. `read_move` turns the text back into the move."""
    return move if isinstance(move, str) else msgspec.json.encode(move).decode()


def pick_move(legal: Legal, below: Callable[[int, str], int]) -> Move:
    """The move that `below(count, part)` picks. `part` tells several amounts apart."""
    if isinstance(legal, Amount):
        return legal.least + below(legal.most - legal.least + 1, "")
    if amounts := amounts_in(legal):
        return {a.name: a.least + below(a.most - a.least + 1, f"/{a.name}") for a in amounts}
    return cast(str, legal[below(len(legal), "")])


def first_move(legal: Legal) -> Move:
    return pick_move(legal, lambda count, part: 0)


def sample_moves(legal: Legal) -> list[Move]:
    """Every word, or amounts from the least to the most in steps of a hundredth."""
    if words := words_in(legal):
        return list(words)
    return [pick_move(legal, lambda count, _, at=at: (count - 1) * at // 100) for at in range(101)]
