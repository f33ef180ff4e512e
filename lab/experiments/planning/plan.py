"""An experiment as its TOML file describes it."""

from collections import Counter
from typing import Annotated, Any, Literal

from attrs import Factory, field, frozen
from msgspec import Meta

from ....protocol.settings import Chance
from ....protocol.times import DAY
from ...players.entrant import Entrant

CHOOSE = "choose"
# Keys of a plan that go to the game's rules as they are.
GAME_SETTINGS = ("turns", "continue_chance", "payoffs", "talk", "penalty")
_ONLY_FOR_MODELS = ("system", "turn", "history", "notes", "predict", "labels", "shuffle")


@frozen(kw_only=True)
class NamedEntrant(Entrant):
    name: Annotated[str, Meta(min_length=1, max_length=100)]
    system: str | None = None
    turn: str | None = None
    history: Annotated[int, Meta(ge=0)] | None = None
    notes: bool = False
    predict: bool = False
    labels: Literal["own", "neutral"] | None = None
    shuffle: bool = False
    chooses_pledge: bool = field(default=False, metadata={"internal": True})  # pledge = "choose"
    depends_on: tuple[str, ...] = ()
    # A strategy that was given from Python. `strategy` is then its name.
    function: Any = field(default=None, eq=False, metadata={"internal": True})

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not (self.function is None or callable(self.function)):
            raise ValueError('function: write it as strategy = "file.py:function"')
        for option in _ONLY_FOR_MODELS if self.model is None else ():
            if (given := getattr(self, option)) is not None and given is not False:
                raise ValueError(f"{option} goes with model")
        if self.chooses_pledge and self.model is None:
            raise ValueError(f'pledge = "{CHOOSE}" goes with model')

    @property
    def may_pledge(self) -> bool:
        return self.pledge or self.chooses_pledge


@frozen(kw_only=True)
class Budget:
    tokens: Annotated[int, Meta(ge=0)] | None = None
    usd: Annotated[float, Meta(ge=0, le=1e9)] | None = None


@frozen(kw_only=True)
class Plan:
    """One condition of an experiment. What is `None` stays as the game has it."""

    game: str = "trust"
    repeats: Annotated[int, Meta(ge=1, le=100_000)] = 10
    parallel: Annotated[int, Meta(ge=1, le=256)] = 8
    seed: int = 0
    opponents: tuple[str, ...] = ("entrants",)
    self_play: bool = False
    turn_seconds: Annotated[float, Meta(gt=0, le=DAY)] = 600
    flip_chance: Chance | None = None
    audit_chance: Chance | None = None
    turns: Any = None
    continue_chance: Any = None
    payoffs: Any = None
    talk: Any = None
    penalty: Any = None
    settings: dict[str, Any] = Factory(dict[str, Any])  # any others that the game has
    situations_file: str | None = None
    temptation: bool = True
    both_ways: bool | None = None
    budget: Budget = Budget()
    vary: dict[str, Any] = Factory(dict[str, Any])
    entrants: tuple[NamedEntrant, ...]

    def __attrs_post_init__(self) -> None:
        if not self.entrants:
            raise ValueError("entrants: give at least one, under [[entrants]]")
        if not self.opponents:
            raise ValueError('opponents: give "entrants", "house" or a list of strategies')
        names = [entrant.name for entrant in self.entrants]
        for key, given in ("entrants", names), ("opponents", self.opponents):
            if repeated := [name for name, count in Counter(given).items() if count > 1]:
                raise ValueError(f"{key}: two are named {repeated[0]!r}")

    @property
    def is_against_house(self) -> bool:
        return self.opponents == ("house",)

    @property
    def fixed_opponents(self) -> tuple[str, ...]:
        return () if self.opponents in (("entrants",), ("house",)) else self.opponents

    @property
    def game_settings(self) -> dict[str, Any]:
        given = {key: getattr(self, key) for key in GAME_SETTINGS}
        return self.settings | {key: value for key, value in given.items() if value is not None}
