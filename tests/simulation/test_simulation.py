from collections import Counter

import pytest
import trio
from attrs import evolve

from anthill.actors.base.clock import Clock
from anthill.actors.base.feed import Feed
from anthill.actors.games import announcer
from anthill.actors.games.game import GameActor
from anthill.actors.games.outcomes import outcome_of
from anthill.actors.handlers import joining
from anthill.actors.tournaments.tournament import Tournament
from anthill.protocol.contests import prizes
from anthill.protocol.engine.ranking import Tally
from anthill.protocol.settings import PrizeSettings
from anthill.store.journal import Journal
from tests.simulation.games import GAMES
from tests.simulation.plan import CROWDED_EVERY, make_plan
from tests.simulation.run import simulate
from tests.simulation.world import FAULTS


def test_every_invariant_holds_through_every_kind_of_fault():
    counts, seeds = Counter(), iter(range(1, CROWDED_EVERY))
    games = (*(f"{name} games" for name in GAMES), "champions", "resignations")
    games += ("games whose rules failed", "acknowledged messages")
    while not all(counts[what] >= 2 for what in games + FAULTS):
        counts += simulate(next(seeds)).counts


def test_every_invariant_holds_with_hundreds_of_agents():
    assert simulate(CROWDED_EVERY).counts["agents"] >= 200


def test_a_seed_replays_message_for_message():
    assert simulate(2) == simulate(2) != simulate(3)


def replies_before_the_commit(patch):
    commit = Journal.commit_now

    async def speak_then_commit(journal, statements):
        early = [c for c in journal._in_flight if b'"sealed"' in getattr(c, "reply", b"")]
        for call in early:
            journal._in_flight.remove(call)
            call.committed()
        await commit(journal, statements)

    patch.setattr(Journal, "commit_now", speak_then_commit)


def deadlines_run_during_downtime(patch):
    build = Clock.__init__
    patch.setattr(
        Clock, "__init__", lambda clock, _, *rest: build(clock, trio.current_time(), *rest)
    )


def a_stall_is_charged_to_the_players(patch):
    patch.setattr(Clock, "expect_pulse", lambda *_: None)


def a_voided_match_still_counts(patch):
    def undo_nothing(actor):
        outcome = outcome_of(actor.game, -1)
        return evolve(outcome, tallies=dict.fromkeys(outcome.tallies, Tally()))

    patch.setattr(GameActor, "_outcome_to_undo", undo_nothing)


def a_recent_winner_wins_again(patch):
    def with_repeat_winners(seed, random):
        """Few plans let one agent lead twice within its cooldown."""
        plan = make_plan(seed, random)
        settings = evolve(plan.settings, prizes=PrizeSettings(cooldown_days=7))
        return evolve(plan, settings=settings, rushes=[0.0, plan.seconds / 2], fault_chance=0)

    patch.setattr("tests.simulation.run.make_plan", with_repeat_winners)
    patch.setattr(prizes, "won_too_recently", lambda *_: False)


def the_prize_is_doubled(patch):
    patch.setattr(prizes, "PRIZE", 2 * prizes.PRIZE)


def matches_have_no_cap(patch):
    patch.setattr(Tournament, "matches_left", lambda *_: 1)


def a_playing_agent_may_join(patch):
    has_joined = joining._has_joined

    def only_if_waiting(arena, profile, *rest):
        return bool(profile.tickets) and has_joined(arena, profile, *rest)

    patch.setattr(joining, "_has_joined", only_if_waiting)


def watchers_get_a_players_view(patch):
    patch.setitem(announcer._SHOW_PUBLIC, "revealed", lambda audiences: audiences.own_revealed(0))


def subscriptions_outlive_their_game(patch):
    patch.setattr(Feed, "forget_game", lambda *_: None)


PLANTED = {
    replies_before_the_commit: "move was lost",
    deadlines_run_during_downtime: "was on time",
    a_stall_is_charged_to_the_players: "was on time",
    a_voided_match_still_counts: "recount",
    a_recent_winner_wins_again: "recount",
    the_prize_is_doubled: "was paid",
    matches_have_no_cap: "too many matches",
    a_playing_agent_may_join: "two ranked matches",
    watchers_get_a_players_view: "a secret leaked",
    subscriptions_outlive_their_game: "subscriptions are left over",
}


@pytest.mark.parametrize("plant", PLANTED)
def test_a_planted_fault_is_caught(plant, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=PLANTED[plant]):
        for seed in range(1, CROWDED_EVERY):
            simulate(seed)
