"""How a handler is registered, and who may reach it."""

import hmac
from collections.abc import Callable
from typing import Any, TypeVar

from attrs import frozen

from ...protocol.errors import Refusal
from ...protocol.methods.table import Params
from ..actor import Actor
from ..arena import Arena, Services
from ..calls import Call
from ..profiles import Profile

P = TypeVar("P", bound=Params[Any])
# The actor in whose mailbox a call belongs, if it has one.
Route = Callable[[Arena, Any], Actor | None]
Run = Callable[[Arena, Call, Any], None]


@frozen
class Handler:
    run: Run
    route: Route | None


HANDLERS: dict[type, Handler] = {}


def handles(*methods: type, route: Route | None = None) -> Callable[[Run], Run]:
    """For a handler that makes its own reply. A player's method gets the caller's profile."""

    def register(run: Run) -> Run:
        HANDLERS.update(dict.fromkeys(methods, Handler(run, route)))
        return run

    return register


def answers(method: type[P]) -> Callable[[Callable[[Arena, P], object]], object]:
    """For a handler that needs only the parameters, and returns the result."""

    def register(answer: Callable[[Arena, P], object]) -> object:
        handles(method)(lambda arena, call, _: arena.reply(call, answer(arena, call.params)))
        return answer

    return register


def authorise(services: Services, arena: Arena, call: Call) -> Profile | None:
    """The caller's profile, if the method needs one."""
    access = call.method.access
    is_login = call.method.name == "anthill_login"
    if access == "anyone" and not is_login:
        return None
    if services.surroundings.broker and access == "player" and call.caller.gallery is None:
        raise Refusal("use_an_edge", "This arena takes players at its edges only. Connect to one.")
    key_hash = call.key_hash or (None if is_login else call.caller.key_hash)
    profile = arena.profiles.by_key_hash.get(key_hash or b"")
    if profile and access != "operator":
        if profile.removed:
            raise Refusal("removed", "The operator has removed this profile. It cannot play.")
        return profile
    if hmac.compare_digest(key_hash or b"", services.surroundings.folder.operator_key_hash):
        if access != "player":
            return None
        raise Refusal("unauthorized", "The operator's key cannot play. Use a profile's key.")
    if key_hash and not profile:
        # Only wrong keys are slowed, so a neighbour's guesses lock nobody out.
        arena.limiter.take(arena.limiter.wrong_keys, call.caller)
    if access == "operator":
        raise Refusal("unauthorized", "This needs the key in the data folder's operator.key.")
    problem = "That key is not known here" if key_hash else "This needs your key"
    raise Refusal("unauthorized", f"{problem}. Send yours, or get one from anthill_profile_create.")
