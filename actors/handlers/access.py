"""Who is calling, and whether they may."""

from ...protocol.errors import Refusal
from ...protocol.keys import METRICS_KEY, OPERATOR_KEY
from ..arena import Arena
from ..base.calls import Call
from ..base.profiles import Profile
from ..environment import Services
from ..gate import is_operators_key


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
    if is_operators_key(services.environment.folder, call.caller, key_hash):
        if access != "player":
            return None
        raise Refusal("unauthorized", "The operator's key cannot play. Use a profile's key.")
    if key_hash and not profile:
        # Only wrong keys are slowed, so a neighbour's guesses lock nobody out.
        arena.limiter.take(arena.limiter.wrong_keys, call.caller)
    if access == "operator":
        file = METRICS_KEY if call.caller.is_scraper else OPERATOR_KEY
        raise Refusal("unauthorized", f"This needs the key in the data folder's {file}.")
    problem = "That key is not known here" if key_hash else "This needs your key"
    raise Refusal("unauthorized", f"{problem}. Send yours, or get one from anthill_profile_create.")
