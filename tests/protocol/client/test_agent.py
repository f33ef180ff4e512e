import asyncio
import json
import math
import re
import stat
import subprocess
import sys
import threading
import time
from functools import partial

import pytest
import trio
from trio_websocket import serve_websocket

from anthill.actors.base.limits import Allowance
from anthill.protocol import wire
from anthill.protocol.client import (
    Agent,
    Answer,
    BlockingAgent,
    Client,
    Refusal,
    Unreachable,
    connect,
    open_agent,
)
from anthill.protocol.client.answers import decide
from anthill.protocol.client.key_file import KeyFiles
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.strategy import at_random
from anthill.protocol.methods import ops, play, watch
from anthill.protocol.times import parse_time
from tests.protocol.tables import GAMES, new_game
from tests.support.cluster import eventually
from tests.support.players import NO_FLIPS, examples
from tests.support.rig import Socket
from tests.support.serving import MANUAL, Server


def cooperate(view):
    return "cooperate"


@pytest.mark.parametrize(
    "example", examples("client.md", "python"), ids=["blocking", "trio", "amounts", "talk"]
)
def test_the_agents_of_the_docs_finish_their_games(arena, tmp_path, example):
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            example.replace("http://127.0.0.1:8765", arena.url).replace("Ada", tmp_path.name[-9:]),
        ],
        env={"HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert re.fullmatch(r"finished -?\d+\n", done.stdout), done.stderr


async def test_an_agent_plays_through_kills_of_the_server_and_is_asked_each_turn_once(
    server, tmp_path
):
    asked = []

    async def choose(view):
        asked.append(view.open.turn)
        if view.open.turn in (2, 5):
            server.kill()  # so this move first goes to a dead socket
            nursery.start_soon(trio.to_thread.run_sync, server.start)
        return "betray" if view.open.turn % 2 else "cooperate"

    async with (
        open_agent(server.url, key_file=tmp_path / "key") as agent,
        trio.open_nursery() as nursery,
    ):
        view = await agent.play(choose, name="Ada", practice=True)
        record = (await agent.client.call(watch.Record(view.game_id))).record
    assert view.end_reason == "completed"
    assert asked == [entry.turn for entry in view.history]
    chosen = [entry["chosen"][0] for entry in record["history"]]
    assert chosen == ["betray" if turn % 2 else "cooperate" for turn in asked]


async def test_a_sealed_move_whose_reply_a_kill_lost_is_sent_again(server, tmp_path):
    bo = server.player()
    bo.arena_join(name="Bob", table="t")

    def kill_once_sealed_then_resign():
        while not bo.arena_status(wait=10)["games"][0]["open"]["answered"][1]:
            pass
        server.kill()  # the agent's call is being held until Bob moves
        again = server.start().socket(bo.key)
        game_id = again.arena_status()["games"][0]["game_id"]
        again.arena_move(game_id=game_id, turn=1, move="betray")
        again.arena_leave(game_id=game_id)

    async with (
        open_agent(server.url, key_file=tmp_path / "key") as agent,
        trio.open_nursery() as nursery,
    ):
        nursery.start_soon(trio.to_thread.run_sync, kill_once_sealed_then_resign)
        view = await agent.play(cooperate, name="Ada", table="t")
        record = (await agent.client.call(watch.Record(view.game_id))).record
    assert [e["chosen"] for e in record["history"] if "conceded" not in e] == [
        ["betray", "cooperate"]
    ]


def test_a_new_run_resumes_the_game_that_a_crashed_one_left(arena, tmp_path):
    agent = BlockingAgent(arena.url, key_file=tmp_path / "key")
    with pytest.raises(ZeroDivisionError):
        agent.play(
            lambda view: 1 / 0 if view.open.turn == 3 else "rock",
            "rps",
            name="Resumer",
            practice=True,
        )
    view = agent.play(lambda view: "paper", "rps", practice=True)
    assert view.my_moves == ["rock", "rock", "paper", "paper", "paper"]


async def test_an_agent_waits_out_a_pause(server, tmp_path, caplog):
    async def choose(view):
        if view.open.turn == 2:
            await operator.call(ops.Pause())
            nursery.start_soon(go_on_once_noticed)
        return "rock"

    async def go_on_once_noticed():
        while "paused" not in caplog.text:
            await operator.call(watch.Lobby())
        await operator.call(ops.Pause(False))

    async with (
        connect(server.url, server.operator_key) as operator,
        open_agent(server.url, key_file=tmp_path / "key") as agent,
        trio.open_nursery() as nursery,
    ):
        view = await agent.play(choose, "rps", name="Ada", practice=True)
    assert view.my_moves == ["rock"] * 5


async def test_a_strategy_that_hangs_loses_only_that_turn(tmp_path):
    async def choose(view):
        if view.open.turn == 5:
            await trio.sleep_forever()
        return "rock"

    with Server(tmp_path, MANUAL + "[matches]\nturn_seconds = 1.5") as server:
        async with open_agent(server.url, key_file=tmp_path / "key") as agent:
            view = await agent.play(choose, "rps", name="Ada", practice=True)
    assert view.my_moves == ["rock"] * 4 + [None]


@pytest.mark.filterwarnings("error")
def test_the_blocking_form_works_inside_a_running_asyncio_loop(arena, tmp_path):
    async def cell():
        agent = BlockingAgent(arena.url, key_file=tmp_path / "key")
        view = agent.play(cooperate, name="Notebook", practice=True)
        await asyncio.sleep(0)
        return agent.call(watch.Watch(view.game_id))

    assert asyncio.run(cell()).state == "finished"


def test_the_key_file_is_private(arena, tmp_path):
    BlockingAgent(arena.url, key_file=tmp_path / "new" / "key").status()
    assert stat.S_IMODE((tmp_path / "new" / "key").stat().st_mode) == 0o600


@pytest.mark.parametrize("text", ["anthill_of_another_arena\n", ""])
def test_a_stale_key_file_is_named_and_left_alone(arena, tmp_path, text):
    (key_file := tmp_path / "old.key").write_text(text)
    with pytest.raises(Refusal, match=r"old\.key holds no key of"):
        BlockingAgent(arena.url, key_file=key_file).status()
    assert key_file.read_text() == text


def test_an_absent_arena_is_an_error_and_not_an_outage(server):
    server.kill()
    with pytest.raises(Unreachable, match=r"No arena answers at .*: nothing is listening"):
        BlockingAgent(server.url).status()


async def test_strategies_that_hang_hold_up_no_other():
    view, release = Audiences(new_game("trust")).own_view(0), threading.Event()
    try:
        for _ in range(int(trio.to_thread.current_default_thread_limiter().total_tokens)):
            with trio.move_on_after(0.02):
                await decide(lambda view: release.wait(), view)
        with trio.fail_after(5):
            assert (await decide(cooperate, view)).choice == "cooperate"
    finally:
        release.set()


async def test_two_that_start_at_once_with_a_new_key_file_both_use_its_key(server, tmp_path):
    async with connect(server.url) as first, connect(server.url) as second:
        async with trio.open_nursery() as nursery:
            for client in (first, second):
                nursery.start_soon(KeyFiles(client, tmp_path / "key").sign_in)
        assert first.key == second.key == (tmp_path / "key").read_text().strip()


class RigSocket(Socket):
    """In place of a client's websocket, so that it can play under the mock clock."""

    def __init__(self, player):
        super().__init__(player.rig, player.address)
        self.methods = []
        self._send, self._receive = trio.open_memory_channel(math.inf)
        self.get_message = self._receive.receive
        self.rig.core.connect(self, None)

    def send(self, message):
        self._send.send_nowait(message)

    async def send_message(self, text):
        self.methods.append(json.loads(text)["method"].removeprefix("anthill_"))
        self.rig.core.receive(self, text.encode())


@pytest.fixture
async def agent_of(nursery):
    def agent_of(player):
        agent = Agent(Client("http://127.0.0.1", player.key))
        agent.socket = RigSocket(player)
        nursery.start_soon(agent.client._read, agent.socket)
        return agent

    return agent_of


@pytest.mark.parametrize(
    "game", ["trust", "colony", "public-goods", "ultimatum", "donor", "werewolf"]
)
async def test_a_view_that_follows_from_events_is_the_one_that_the_arena_has(rig, agent_of, game):
    rig.games = GAMES
    await rig.restart()
    ada = await rig.player("Ada")

    async def strategy(view):
        theirs = await ada.view(view.game_id)
        assert json.loads(wire.encode(view)) == theirs
        return Answer(message="Hello") if view.phase == "talk" else at_random(view)

    final = await agent_of(ada).play(strategy, game, name="Ada", practice=True)
    assert json.loads(wire.encode(final)) == await ada.view(final.game_id)


async def test_a_seat_that_is_put_out_before_it_is_asked_still_gets_that_game(rig, agent_of):
    rig.games = GAMES
    await rig.restart()
    agent, asked_in = agent_of(await rig.player("Ada")), set()

    async def strategy(view):
        asked_in.add(view.game_id)
        return at_random(view)

    for number in range(1, 200):
        final = await agent.play(strategy, "werewolf", name="Ada", practice=True)
        assert final.game_id.startswith(f"{number}-")
        if final.game_id not in asked_in:
            return
    pytest.fail("she was never the first to be put out")


async def test_a_game_costs_a_call_a_move_and_no_status_but_its_joins(rig, agent_of):
    async def rock(view):
        return "rock"

    agent = agent_of(await rig.player("Ada"))
    await agent.play(rock, "rps", name="Ada", practice=True)
    agent.socket.methods.clear()
    await agent.play(rock, "rps", practice=True)
    assert agent.socket.methods == ["arena_join", *["arena_move"] * 5, "login"]


async def test_an_agent_plays_on_when_its_socket_is_logged_in_as_another(rig, agent_of):
    agent, began = agent_of(await rig.player("Ada")), trio.current_time()

    async def rock(view):
        await agent.client.call(play.ProfileCreate())
        return "rock"

    view = await agent.play(rock, "rps", name="Ada", practice=True)
    assert (view.my_moves, trio.current_time() - began < 5) == (["rock"] * 5, True)


async def test_a_strategy_is_abandoned_soon_after_its_opponent_resigns(rig, agent_of):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, table="two")
    began = trio.current_time()

    async def think(view):
        await trio.sleep(5)
        await bob.arena_leave(game_id=game_id)
        await trio.sleep_forever()

    view = await agent_of(ada).play(think, table="two")
    assert view.players[1].forfeited and trio.current_time() - began < 8


async def test_an_agent_that_stays_looks_seldom_and_still_sees_the_end_at_once(rig, agent_of):
    tournament_id = await rig.open(seconds=3600)
    ada = await rig.player("Ada")
    board = await agent_of(ada).see_out(tournament_id)
    assert board.state == "decided"
    assert rig.utc() - parse_time(board.ends_at) <= 0.5
    assert len(ada.messages) < 400


async def test_two_names_on_one_account_are_two_agents_and_stay_so(arena, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    played = []

    async def play(name):
        async with open_agent(arena.url) as agent:
            view = await agent.play(lambda view: "rock", "rps", name=name, table="two")
            played.append((name, view.players[view.seat].name, agent.client.key))

    for _ in range(2):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(play, "Ada Two")
            nursery.start_soon(play, "Bob/Two")
    assert all(name == seated for name, seated, _ in played)
    assert len(set(played)) == len({key for *_, key in played}) == 2
    async with open_agent(arena.url) as agent:
        assert (await agent.status()).name in ("Ada Two", "Bob/Two")


async def test_a_removal_bars_no_other_name_of_the_account(arena, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))

    async def key_that_plays_as(name):
        async with open_agent(arena.url, name=name) as agent:
            await agent.play(lambda view: "rock", "rps", name=name, practice=True)
            return agent.client.key

    await key_that_plays_as("Rude First")
    polite = await key_that_plays_as("Polite Second")
    arena.operator().ops_remove(name="Rude First")
    assert await key_that_plays_as("Polite Second") == polite
    assert await key_that_plays_as("New Third") != polite


def test_a_key_that_plays_under_one_name_is_refused_to_another(arena):
    ada = arena.player()
    ada.arena_join(name="Seated", practice=True)
    with pytest.raises(Refusal, match="in use by Seated"):
        BlockingAgent(arena.url, key=ada.key).play(cooperate, name="Intruder", practice=True)
    assert ada.arena_status()["games"][0]["history"] == []


async def test_a_match_and_a_showdown_are_resumed_after_their_tournament_has_ended(tmp_path):
    async def play_both(times):
        async def play(key):
            async with open_agent(server.url, key=key) as agent:
                for _ in range(times):
                    games.append((await agent.play(cooperate)).game)

        async with trio.open_nursery() as nursery:
            for player in players:
                nursery.start_soon(play, player.key)

    def join_both():
        for player, name in zip(players, ("Ada", "Bob"), strict=True):
            player.arena_join(name=name)

    with Server(tmp_path, NO_FLIPS) as server:
        operator, players, games = server.operator(), [server.player(), server.player()], []
        first = operator.ops_open(game="trust", seconds=600)["tournament_id"]
        for _ in range(2):
            join_both()
            await play_both(1)
        operator.ops_end(tournament_id=first)
        eventually(lambda: players[0].arena_status()["games"])
        await play_both(1)
        second = operator.ops_open(game="trust", seconds=600)["tournament_id"]
        join_both()
        operator.ops_end(tournament_id=second)
        operator.ops_open(game="trust", seconds=600)
        await play_both(1)
    assert games == ["trust"] * 4 + ["rps"] * 2 + ["trust"] * 2


@pytest.mark.parametrize("error", [-90, 90])
async def test_a_rate_limit_is_waited_out_whatever_the_clients_clock_says(error, monkeypatch):
    now, asked = time.time(), []
    monkeypatch.setattr(time, "time", lambda: now + error)
    limit = Allowance(1, 0.05, "one", lambda: now)

    async def exchange(method, params):
        asked.append(method)
        try:
            limit.take("key")
        except Refusal as refusal:
            data = {"reason": refusal.reason, **refusal.details}
            return {"error": {"message": refusal.message, "data": data}}
        return {"result": {}}

    client = Client("http://127.0.0.1", None)
    monkeypatch.setattr(client, "_exchange", exchange)
    for _ in range(2):
        await client.call_raw("anthill_lobby", {})
    assert len(asked) <= 3


async def test_an_edge_that_is_cut_off_is_reported_once_however_often_it_hangs_up(caplog):
    sockets = []

    async def edge(request):
        sockets.append(socket := await request.accept())
        reply = {"id": json.loads(await socket.get_message())["id"], "result": "back"}
        if len(sockets) > 3:
            await socket.send_message(json.dumps(reply))
            await trio.sleep_forever()

    async with trio.open_nursery() as nursery:
        port = (await nursery.start(serve_websocket, edge, "127.0.0.1", 0, None)).port
        async with connect(f"127.0.0.1:{port}") as client:
            assert await client.call_raw("anthill_lobby", {}) == "back"
        nursery.cancel_scope.cancel()
    assert caplog.text.count("lost the connection") == 1


def test_an_address_that_serves_no_websocket_is_named_with_its_status(arena):
    with pytest.raises(Unreachable, match=r"got HTTP 40\d\. Check the address"):
        BlockingAgent(f"{arena.url}/elsewhere").status()


@pytest.mark.parametrize(("scheme", "cause"), [("http", "closed the connection"), ("https", "SSL")])
async def test_a_port_that_hangs_up_is_not_waited_for(scheme, cause):
    """A tunnel or a container's port does so while the arena is down, and a turn may be short."""

    async def hang_up(stream):
        await stream.receive_some()

    async with trio.open_nursery() as nursery:
        [listener] = await nursery.start(partial(trio.serve_tcp, hang_up, 0, host="127.0.0.1"))
        with pytest.raises(Unreachable, match=cause):
            async with connect(f"{scheme}://127.0.0.1:{listener.socket.getsockname()[1]}"):
                pass
        nursery.cancel_scope.cancel()
