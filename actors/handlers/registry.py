"""How a handler is registered."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from attrs import frozen

from ...protocol.methods.table import Params
from ..arena import Arena
from ..base.actor import Actor
from ..base.calls import Call
from ..base.searches import Search

P = TypeVar("P", bound=Params[Any])
# The actor in whose mailbox a call belongs, if it has one.
Route = Callable[[Arena, Any], Actor | None]
# The `identity` of that actor, which need not exist yet.
Subject = Callable[[Arena, Any], Hashable]
Run = Callable[[Arena, Call, Any], None]


@frozen
class Handler:
    run: Run
    route: Route | None
    subject: Subject | None


HANDLERS: dict[type, Handler] = {}


def handles(
    *methods: type, route: Route | None = None, subject: Subject | None = None
) -> Callable[[Run], Run]:
    """For a handler that makes its own reply. A player's method gets the caller's profile."""

    def register(run: Run) -> Run:
        HANDLERS.update(dict.fromkeys(methods, Handler(run, route, subject)))
        return run

    return register


def answers(method: type[P]) -> Callable[[Callable[[Arena, P], object]], object]:
    """For a handler that needs only the parameters, and returns the result."""

    def register(answer: Callable[[Arena, P], object]) -> object:
        handles(method)(lambda arena, call, _: arena.reply(call, answer(arena, call.params)))
        return answer

    return register


def searches(method: type[P]) -> Callable[[Callable[[Arena, P], Search[object]]], object]:
    """As `answers`, for a handler that yields between slices of a long read."""

    def register(search: Callable[[Arena, P], Search[object]]) -> object:
        handles(method)(
            lambda arena, call, _: arena.searches.advance(call, partial(search, arena, call.params))
        )
        return search

    return register
