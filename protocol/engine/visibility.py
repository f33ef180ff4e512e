"""How rules say who may see something. Every view, event, score and record is cut by this."""

from typing import Any

from attrs import frozen


@frozen
class Audience:
    """Who sees something while the game runs. The end shows it to all, unless it is `for_good`."""

    seats: frozenset[int] | None  # `None` is everyone, the public included
    for_good: bool = False

    def includes(self, viewer: int | None, ended: bool = False) -> bool:
        """`viewer` is a seat, or `None` for the public."""
        return self.seats is None or viewer in self.seats or (ended and not self.for_good)


def only(*seats: int, for_good: bool = False) -> Audience:
    """These seats and not the public: until the end, or for good."""
    return Audience(frozenset(seats), for_good)


EVERYONE = Audience(None)
NOBODY = only()


@frozen
class Fact:
    """A named JSON value that the rules disclose, such as a stock of fish or a private value.

    With `seat`, it is about that seat, and views list it by seat.
    """

    name: str
    value: Any
    seen_by: Audience
    seat: int | None = None
