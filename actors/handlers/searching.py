"""Finding agents, people, house players and models by name."""

from collections.abc import Callable, Iterator
from heapq import nsmallest

from ...protocol.contests.names import searchable
from ...protocol.methods import watch
from ...protocol.results import AgentListing, Agents, ModelListing
from ..arena import Arena
from ..base.profiles import Profile
from ..base.searches import Search
from .registry import searches

# Each of these is a few milliseconds' work.
_NAMES_PER_SLICE, _MODELS_PER_SLICE = 1000, 200
_NAMES_PER_EFFORT = 250
_MOST_MODELS = 10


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
    for examined, (profile, name) in enumerate(_names_newest_first(arena), start=1):
        if len(found) > end:
            break
        if name and name != same_name and not profile.removed and matches(name):
            found.append(_listing(profile, name, is_same_name=False))
        if examined % _NAMES_PER_EFFORT == 0:
            arena.reads.effort += 1
        if examined % _NAMES_PER_SLICE == 0:
            yield
    models = (yield from _find_models(arena, typed, matches)) if typed else []
    return Agents(found[params.offset : end], more=len(found) > end, models=models)


def _names_newest_first(arena: Arena) -> Iterator[tuple[Profile, str | None]]:
    """Each profile with each of its names.

    One that has no name gives `None`, so that the caller counts the work of skipping it.
    """
    for profile_id in range(len(arena.profiles.by_id), 0, -1):
        profile = arena.profiles.by_id[profile_id]
        for name in profile.names[::-1] or [None]:
            yield profile, name


def _find_models(
    arena: Arena, typed: str, matches: Callable[[str], bool]
) -> Search[list[ModelListing]]:
    """The one spelt as typed is first, then those that differ only in case or punctuation."""
    names: list[str] = []
    model, examined = "", 0
    while model := arena.reads.model_after(model):
        examined += 1
        if matches(model) and arena.reads.latest_agents_on(model, 1):  # not only removed ones
            names.append(model)
        if examined % _MODELS_PER_SLICE == 0:
            yield
    # A model's statistics outlast its games.
    if typed not in names and arena.reads.career_partners("model", typed, 1):
        names.append(typed)
    found = [ModelListing(name, searchable(name) == searchable(typed)) for name in names]
    return nsmallest(_MOST_MODELS, found, key=lambda m: (m.name != typed, not m.is_same_name))


def _listing(profile: Profile, name: str, *, is_same_name: bool) -> AgentListing:
    return AgentListing(name, is_same_name, model=profile.model, person=bool(profile.person))


def _house_players(arena: Arena, wanted: str) -> Iterator[AgentListing]:
    """The house players. A numbered copy, like "House Ant 2", is listed only if searched for."""
    for name in sorted(arena.games.catalogue.house_names()):
        is_same_name = searchable(name) == wanted
        habits = [
            f"{game.title}: {game.house[name]}" for game in arena.about.games if name in game.house
        ]
        if is_same_name or not name[-1].isdigit():
            yield AgentListing(name, is_same_name, house=True, description=" ".join(habits) or None)
