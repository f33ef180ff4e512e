"""A game whose rules raise, or are gone, is voided, and everything else plays on."""

import json
import sys

import pytest
import trio

from anthill.actors.core import Core
from anthill.actors.environment import Environment
from anthill.protocol.engine.ranking import Ranking, Tally
from anthill.protocol.engine.rules import Rules
from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.signing import trusted_keys
from anthill.protocol.verify import verify
from anthill.store.errors import FolderError
from anthill.store.folder import open_folder
from tests.support.rig import refused


class BridgeRanking(Ranking):
    pass


class Bridge(Rules):
    name, title, summary = "bridge", "Bridge", "Two meet on a narrow bridge."
    choices, longest, talk, ranking = ("wait", "cross"), 3, True, BridgeRanking()

    def briefing(self, settings):
        return ["Crossing scores 7."]

    def points(self, play, moves):
        return [7 * (move == "cross") for move in moves]

    def describe_turn(self, play, seat):
        return f"It is turn {play.turn}."

    def describe_result(self, play, moves):
        return f"{moves.count('cross')} crossed."

    def legal_moves(self, play, seat):
        return self.choices


class OtherBridge(Bridge):
    def points(self, play, moves):
        return [1, 1]


class NextBridge(OtherBridge):
    version = 2


WITH_BRIDGE = Catalogue([Bridge()])


def planted(*_, **__):
    raise RuntimeError("planted")


@pytest.fixture
async def players(rig):
    """Ada and Bob, with a tournament of Bridge open. At the end, nothing else has been harmed."""
    rig.games = WITH_BRIDGE
    await rig.restart()
    await rig.open("bridge")
    ada, bob, bystander = await rig.players("Ada", "Bob", "Cyd")
    healthy = await bystander.start("rps", practice=True, first_move="rock")
    yield ada, bob
    assert (await rig.play_out(healthy, {bystander: "rock"}))["end_reason"] == "completed"
    assert (await rig.operator.ops_stats())["actor_restarts_total"] == 0


async def assert_voided(rig, player, game_id):
    """The same before and after a restart, with a record that verifies without the rules."""
    for _ in range(2):
        status = await player.arena_status()
        assert (status["state"], status["last"]["game_id"]) == ("idle", game_id)
        assert (status["last"]["state"], status["last"]["history"]) == ("voided", [])
        signed = await player.record(game_id=game_id)
        record = verify(signed["jws"], trusted_keys(json.dumps(rig.core.jwks)))
        assert (record["state"], record["seq"]) == ("voided", status["last"]["seq"])
        assert (await rig.operator.ops_stats())["actor_restarts_total"] == 0
        await rig.restart()


@pytest.mark.parametrize(
    ("owner", "method", "fault"),
    [
        *[(Bridge, name, planted) for name in ("deal", "length", "legal_moves", "describe_turn")],
        *[(Bridge, name, planted) for name in ("moves", "points", "describe_result")],
        *[(Bridge, name, planted) for name in ("first_state", "next_state", "ends_early")],
        *[(Bridge, name, planted) for name in ("seat_role", "turn_facts", "who_sees_move")],
        *[(BridgeRanking, name, planted) for name in ("tally", "scores", "needs")],
        (Bridge, "points", lambda *_: sys.exit(1)),
        (Bridge, "describe_turn", lambda *_: "\ud800"),
        (BridgeRanking, "tally", lambda *_: Tally(results=1, points="many")),
        (BridgeRanking, "scores", lambda *_: (2**70, 0, 0)),
        (BridgeRanking, "scores", lambda *_: (1,)),
    ],
)
async def test_rules_that_fail_at_any_point_void_their_match_alone(
    rig, players, monkeypatch, caplog, owner, method, fault
):
    ada, bob = players
    monkeypatch.setattr(owner, method, fault)
    monkeypatch.delitem(vars(WITH_BRIDGE["bridge"]), "own_methods")
    await ada.join("bridge")
    status = await bob.join("bridge")
    game_id = (status["games"] or [status["last"]])[0]["game_id"]
    await rig.play_out(game_id, {ada: "cross", bob: "wait"})
    assert [view["state"] for view in ada.events("ended")] == ["voided"]
    [logged] = [line for line in caplog.records if line.levelname == "ERROR"]
    assert (logged.game_id, logged.game) == (game_id, "bridge") and logged.exc_info
    monkeypatch.undo()
    await assert_voided(rig, ada, game_id)
    assert await rig.rows("bridge-1") == {}
    assert (await ada.join("bridge"))["games_left"]["bridge"] == 3


@pytest.mark.parametrize("method", ["house_choice", "house_seat", "house_message"])
async def test_a_house_player_that_fails_voids_its_game(rig, players, monkeypatch, method):
    ada, _ = players
    await ada.join("bridge")
    with monkeypatch.context() as patch:
        patch.setattr(Bridge, method, planted)
        await trio.sleep(601)
        for view in (await ada.arena_status())["games"]:
            await ada.answer(view["game_id"], "wait")
    await assert_voided(rig, ada, ada.events("ended")[0]["game_id"])


@pytest.mark.parametrize("method", ["owes_house_match", "pledge_record"])
async def test_a_ranking_that_fails_between_matches_stops_no_queue(
    rig, players, monkeypatch, method
):
    monkeypatch.setattr(BridgeRanking, method, planted)
    assert (await rig.match(dict.fromkeys(players, "cross"), "bridge"))["state"] == "finished"


@pytest.fixture(params=["removed", "changed", "another version", "raising"])
def lose_the_rules(request, rig, monkeypatch):
    """Gives a function that restarts the arena without the rules that it had."""

    async def lose():
        if request.param == "raising":
            monkeypatch.setattr(Bridge, "points", planted)
        else:
            others = {"changed": [OtherBridge()], "another version": [NextBridge()]}
            rig.games, rig.answer = Catalogue(others.get(request.param, [])), "void"
        await rig.restart()

    return lose


@pytest.mark.parametrize("answer", [None, "resume"])
@pytest.mark.parametrize("others", [[], [OtherBridge()], [NextBridge()]])
async def test_a_start_without_a_live_games_rules_is_refused_and_costs_nothing(
    rig, players, others, answer
):
    ada, bob = players
    game_id = await rig.seat(ada, bob, game="bridge")
    await ada.answer(game_id, "cross")
    await rig.kill()
    with open_folder(rig.path, answer=answer) as folder:
        core = Core(Environment(folder, rig.settings, Catalogue(others)))
        with pytest.raises(FolderError, match=r"Live games \(1\).*bridge.*--config.*--void-games"):
            await core.run()
    await rig.start()
    assert (await ada.view(game_id))["open"]["your_move"] == "cross"


async def test_a_live_game_whose_rules_are_lost_is_voided_at_the_start(
    rig, players, lose_the_rules, caplog
):
    ada, bob = players
    game_id = await rig.seat(ada, bob, game="bridge")
    for player in players:
        await player.answer(game_id, "cross")
    seq = (await ada.view(game_id))["seq"]
    await lose_the_rules()
    [logged] = [line for line in caplog.records if "voided" in line.message]
    assert (logged.game_id, bool(logged.exc_info)) == (game_id, "planted" in logged.cause)
    assert (await ada.view(game_id))["seq"] > seq
    await assert_voided(rig, ada, game_id)


async def test_an_ended_game_keeps_its_result_and_its_tournament_ends(rig, players, lose_the_rules):
    ada, bob = players
    dee, eve = await rig.players("Dee", "Eve")
    await rig.match({ada: "cross", dee: "wait"}, "bridge")
    game_id = await rig.seat(ada, bob, game="bridge")
    await ada.arena_say(game_id=game_id, turn=1, message="After me.")
    await bob.answer(game_id, "wait")
    await ada.answer(game_id, "cross")
    await bob.arena_leave(game_id=game_id)
    await rig.seat(dee, eve, game="bridge")

    async def shown():
        return (
            await ada.watch(game_id=game_id),
            (await bob.arena_status())["last"],
            await rig.rows(),
        )

    before = await shown()
    await lose_the_rules()
    assert await shown() == before
    assert before[0]["history"][0]["messages"] == ["After me.", ""]
    with refused("too_late"):
        await rig.operator.ops_void(game_id=game_id)
    await rig.operator.ops_end(tournament_id="bridge-1", force=True)
    assert (await rig.board("bridge-1"))["champions"] == ["Ada"]
    await rig.operator.ops_remove(name="Ada")
    assert "After me." not in json.dumps(await bob.view(game_id))


async def test_an_edit_that_the_fingerprint_misses_changes_no_ended_game(rig, players, monkeypatch):
    ada, bob = players
    before = await rig.match({ada: "cross", bob: "wait"}, "bridge")
    rows = await rig.rows()
    monkeypatch.setattr(Bridge, "points", OtherBridge.points)  # the catalogue keeps its stamp
    await rig.restart()
    assert await ada.watch(game_id=before["game_id"]) == before
    assert (await ada.view(before["game_id"]))["players"][0]["score"] == 21
    with refused("too_late"):
        await rig.operator.ops_void(game_id=before["game_id"])
    assert await rig.rows() == rows


async def test_an_agent_that_waits_for_a_game_that_is_gone_is_let_go(rig, players):
    ada, _ = players
    await ada.join("bridge")
    rig.games = Catalogue()
    await rig.restart()
    assert (await ada.arena_status())["state"] == "idle"
