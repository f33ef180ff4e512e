"""Who is calling, and whether they may."""

import hmac

from ...protocol.errors import Refusal
from ..arena import Arena
from ..calls import Call
from ..environment import Services
from ..profiles import Profile


def authorise(services: Services, arena: Arena, call: Call) -> Profile | None:
    """The caller's profile, if the method needs one."""
    access = call.method.access
    is_login = call.method.name == "anthill_login"
    if access == "anyone" and not is_login:
        return None
    if services.environment.broker and access == "player" and call.caller.edge is None:
        raise Refusal("use_an_edge", "This arena takes players at its edges only. Connect to one.")
    key_hash = call.key_hash or (None if is_login else call.caller.key_hash)
    profile = arena.profiles.by_key_hash.get(key_hash or b"")
    if profile and access != "operator":
        if profile.removed:
            raise Refusal("removed", "The operator has removed this profile. It cannot play.")
        return profile
    if hmac.compare_digest(key_hash or b"", services.environment.folder.operator_key_hash):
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
