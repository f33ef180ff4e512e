"""One run of the simulation. Everything in it follows from the seed."""

import logging
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

import trio
import trio.testing
from attrs import frozen

from anthill.protocol.times import HOUR
from tests.simulation import invariants, recount
from tests.simulation.agents import Agent, Spectator
from tests.simulation.evidence import gather
from tests.simulation.games import PlantedFault
from tests.simulation.meddler import Operator
from tests.simulation.plan import make_plan
from tests.simulation.world import Brittle, PlantedCrash, World, pass_on_our_crashes

_HOURS_TO_SETTLE = 200


@frozen
class Outcome:
    trace: str  # a hash of every message that any client got, in order
    counts: Counter


def simulate(seed):
    """Raises the `AssertionError` of the first invariant that does not hold."""
    with (
        tempfile.TemporaryDirectory() as folder,
        # Trio shuffles the tasks that are ready. These are its own hooks for seeding that.
        patch("trio._core._run._ALLOW_DETERMINISTIC_SCHEDULING", True),
        patch("trio._core._run._r", Random(seed)),
        patch("anthill.actors.core.Supervisor", Brittle),
        patch(
            "anthill.actors.games.sweeper._GAMES_PER_STEP", 2
        ),  # so that faults fall between slices
        patch("anthill.actors.games.game.log_fault", pass_on_our_crashes),
        _no_crash_but_ours(),
    ):
        clock = trio.testing.MockClock(autojump_threshold=0)
        try:
            return trio.run(_run, seed, Path(folder), clock=clock)
        except BaseExceptionGroup as group:
            error = group
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            raise error from None


@contextmanager
def _no_crash_but_ours():
    """The supervisor survives a real bug as it does a planted one, so only its log can tell."""
    crashes = []

    class Listener(logging.Handler):
        def emit(self, record):
            if record.exc_info and not isinstance(record.exc_info[1], PlantedCrash | PlantedFault):
                crashes.append(record.exc_info[1])

    with patch.multiple(logging.getLogger("anthill"), handlers=[Listener()], propagate=False):
        try:
            yield
        finally:
            if crashes:
                raise AssertionError(f"a step crashed: {crashes[0]!r}") from crashes[0]


async def _run(seed, path):
    random = Random(seed)
    world = World(path, make_plan(seed, random), random)
    async with trio.open_nursery() as machine:
        machine.start_soon(world.run)
        await world.is_up.wait()
        size = world.plan.agents
        agents = [Agent(world, _name(n), f"10.0.{random.randrange(250)}.1") for n in range(size)]
        agents[1].address = agents[2].address = agents[3].address
        operator, spectator = Operator(world, [agent.name for agent in agents]), Spectator(world)
        if random.random() < 0.3:
            agents[0].name = operator.names[0] = "AnthillTeam-One"
            await operator.enter_team_agent(agents[0])
        async with trio.open_nursery() as crowd:
            for client in (*agents, spectator):
                crowd.start_soon(client.live)
            await operator.live()
            await trio.sleep_until(world.plan.seconds)
            world.calm_down()
            await _settle(world, operator)
            crowd.cancel_scope.cancel()
        invariants.nothing_is_left_over(world)
        evidence = await gather(world, operator, operator.names)
        machine.cancel_scope.cancel()
    _judge(evidence, world, agents, operator, spectator)
    return Outcome(world.trace.hexdigest(), world.counts + _what_happened(evidence, agents))


def _name(number):
    """Digits would make look-alikes of each other."""
    return "Agent " + "".join("abcdefhkpx"[int(digit)] for digit in f"{number:03}")


async def _settle(world, operator):
    """Until every agent has stopped joining, and all that they played in is decided."""
    operator.hang_up_chance = 0
    await trio.sleep(8 * HOUR)
    for _ in range(_HOURS_TO_SETTLE):
        lobby = await operator.call("lobby")
        played = [t for t in world.arena.tournaments.undecided.values() if t.standings.entrants]
        is_waited_in = any(profile.tickets for profile in world.arena.profiles.by_id.values())
        if not (played or is_waited_in or lobby["live_games"]):
            return
        for tournament in played:
            if tournament.is_open:
                await operator.act("end", tournament_id=tournament.id)
        await trio.sleep(HOUR)
    raise AssertionError(f"the arena never came to rest: {lobby}")


def _judge(evidence, world, agents, operator, spectator):
    settings, games = world.plan.settings, recount.appearances(evidence.records.values())
    for agent in agents:
        invariants.no_move_is_lost_or_made_up(evidence, agent, games.get(agent.name, []))
        invariants.no_message_is_lost_or_made_up(evidence, agent, games.get(agent.name, []))
        invariants.no_limit_is_exceeded(agent.name, games.get(agent.name, []), settings)
    assert world.most_live_games <= settings.limits.live_games, "too many games were live"
    invariants.colonies_span_networks(evidence, agents)
    invariants.spectators_were_told_the_truth(evidence, spectator)
    invariants.each_action_is_done_once(evidence, operator)
    invariants.leaderboards_match_the_recount(evidence)
    champions = invariants.champions_match_the_recount(evidence, settings)
    invariants.each_prize_is_paid_once(evidence, champions)


def _what_happened(evidence, agents):
    counts = Counter(f"{r['game']} games" for r in evidence.records.values())
    counts["showdowns"] = sum(r["kind"] == "showdown" for r in evidence.records.values())
    counts["games whose rules failed"] = sum(map(invariants.has_failed, evidence.records.values()))
    counts["resignations"] = sum(r["end_reason"] == "resigned" for r in evidence.records.values())
    counts["acknowledged messages"] = sum(len(agent.said) for agent in agents)
    counts["agents"] = len(agents)
    counts["acknowledged moves"] = sum(len(agent.acknowledged) for agent in agents)
    counts["leaderboard rows"] = sum(len(board["rows"]) for board in evidence.boards.values())
    counts["champions"] = sum(len(board["champions"]) for board in evidence.boards.values())
    counts["operator actions"] = len(evidence.actions)
    return counts
