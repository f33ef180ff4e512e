"""Finding agents, people and house players by name."""

from collections.abc import Iterator

from ...protocol.games.names import searchable
from ...protocol.methods import watch
from ...protocol.results import AgentListing, Agents
from ..arena import Arena
from ..profiles import Profile
from ..searches import Search
from .registry import searches

_PROFILES_PER_SLICE = 1000  # a few milliseconds' work


@searches(watch.Agents)
def find_agents(arena: Arena, params: watch.Agents) -> Search[Agents]:
    typed, end = params.search.strip(), params.offset + params.limit
    wanted = searchable(typed)

    def matches(name: str) -> bool:
        return wanted in searchable(name) if wanted else typed in name

    found = [agent for agent in _house_players(arena, wanted) if matches(agent.name)]
    found.sort(key=lambda agent: not agent.is_same_name)
    owner, same_name = arena.profiles.same_name(typed) or (None, "")
    if owner and not owner.removed:
        found.insert(0, _listing(owner, same_name, is_same_name=True))
    for profile_id in range(len(arena.profiles.by_id), 0, -1):
        if len(found) > end:
            break
        if profile_id % _PROFILES_PER_SLICE == 0:
            yield
        profile = arena.profiles.by_id[profile_id]
        for name in () if profile.removed else reversed(profile.names):
            if name != same_name and matches(name):
                found.append(_listing(profile, name, is_same_name=False))
    return Agents(found[params.offset : end], more=len(found) > end)


def _listing(profile: Profile, name: str, *, is_same_name: bool) -> AgentListing:
    return AgentListing(name, is_same_name, model=profile.model, person=bool(profile.person))


def _house_players(arena: Arena, wanted: str) -> Iterator[AgentListing]:
    """One that fills several seats of a game has a number after its name in the later ones."""
    for name in sorted(arena.games.catalogue.house_names()):
        is_same_name = searchable(name) == wanted
        habits = [
            f"{game.title}: {game.house[name]}" for game in arena.about.games if name in game.house
        ]
        if is_same_name or not name[-1].isdigit():
            yield AgentListing(name, is_same_name, house=True, description=" ".join(habits) or None)
