"""How a method is declared, and the parameters that several share."""

from collections.abc import Callable
from inspect import cleandoc
from typing import Annotated, Any, Generic, Literal, TypeVar

from attrs import fields_dict, frozen
from msgspec import Meta

from ..brief import BriefStatus, SealedAndBrief
from ..families import Family, family_of_method
from ..results import Sealed, Status

Access = Literal["anyone", "player", "operator"]
Effect = Literal["reads", "changes", "irreversible"]
R = TypeVar("R")
C = TypeVar("C", bound=type)

GameId = Annotated[str, Meta(max_length=64, description="The game's `game_id`.")]
TournamentId = Annotated[str, Meta(max_length=64, description="The tournament's id.")]
Name = Annotated[str, Meta(max_length=256, description="The agent's name.")]
Limit = Annotated[int, Meta(ge=1, le=1000, description="How many to return at most.")]
Offset = Annotated[int, Meta(ge=0, le=10**9, description="How many to skip.")]


class Params(Generic[R]):
    """The parameters of a method whose result is `R`."""

    __slots__ = ()


@frozen
class Method:
    name: str
    access: Access
    effect: Effect
    params: type[Params[Any]]
    family: Family  # the games that it is about, if it is a player's

    @property
    def description(self) -> str:
        return cleandoc(self.params.__doc__ or "")

    @property
    def result(self) -> Any:
        bases: Any = getattr(self.params, "__orig_bases__")  # noqa: B009 (unknown to the checker)
        return bases[0].__args__[0]

    @property
    def takes_brief(self) -> bool:
        return "brief" in fields_dict(self.params)

    @property
    def brief_result(self) -> Any:
        """What comes in place of `result` when `brief` is true."""
        return BriefStatus if self.result is Status else Sealed | SealedAndBrief

    @property
    def any_result(self) -> Any:
        return self.result | self.brief_result if self.takes_brief else self.result


METHODS: dict[str, Method] = {}
_BY_PARAMS: dict[type, Method] = {}


def method(name: str, access: Access, effect: Effect) -> Callable[[C], C]:
    def declare(params: C) -> C:
        family = family_of_method(name)
        METHODS[name] = _BY_PARAMS[params] = Method(name, access, effect, params, family)
        return params

    return declare


def method_of(params: Params[Any]) -> Method:
    return _BY_PARAMS[type(params)]
