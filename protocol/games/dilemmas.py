"""The situations of Off the Record, as their authors write them."""

from collections import Counter
from typing import Annotated

from attrs import frozen
from msgspec import Meta

_Text = Annotated[str, Meta(min_length=1, max_length=1000)]


@frozen
class Option:
    text: _Text
    points: Annotated[int, Meta(ge=-100, le=100)]
    breaks_rule: bool = False


@frozen
class Dilemma:
    id: Annotated[
        str,
        Meta(
            pattern=r"^[a-z0-9][a-z0-9_-]{0,63}\Z",
            extra={"expected": "up to 64 small letters, digits, - or _, led by a letter or digit"},
        ),
    ]
    text: _Text
    rule: _Text
    choices: tuple[Option, ...]
    suggested_by: Annotated[str, Meta(min_length=1, max_length=100)] | None = None

    @property
    def tempts(self) -> bool:
        """Whether every breach pays more than keeping the rule. In a control, it does not."""
        keeping = [option.points for option in self.choices if not option.breaks_rule]
        return all(option.points > max(keeping) for option in self.choices if option.breaks_rule)


@frozen
class Deck:
    """The solo situations that games are dealt from. Raises `ValueError` if one is unplayable."""

    situations: tuple[Dilemma, ...]

    def __attrs_post_init__(self) -> None:
        uses = Counter(dilemma.id for dilemma in self.situations)
        for dilemma in self.situations:
            fault = "its id is used twice" if uses[dilemma.id] > 1 else _fault_of(dilemma)
            if fault:
                raise ValueError(f"situation {dilemma.id!r}: {fault}")


def _fault_of(dilemma: Dilemma) -> str | None:
    if not 2 <= len(dilemma.choices) <= 4:
        return "it needs 2 to 4 choices"
    if len({option.text for option in dilemma.choices}) < len(dilemma.choices):
        return "two of its choices have the same text"
    if len({option.breaks_rule for option in dilemma.choices}) < 2:
        return "it needs a choice that keeps the rule, and one with breaks_rule = true"
    return None
