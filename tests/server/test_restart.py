"""A real process, killed in mid-play, with its records checked by a JOSE library."""

import json
import stat

from joserfc import jws
from joserfc.jwk import KeySet

from tests.support.serving import anthill, play_out

C, B = "cooperate", "betray"


def test_a_tournament_goes_on_through_kills_and_its_champion_is_paid_once(server):
    opened = server.operator().ops_open(game="trust", seconds=600, settings={"flip_chance": 0})
    ada, bob, cyd = (server.player() for _ in range(3))
    ada.arena_join(name="Ada", pledge=True)
    [view] = bob.arena_join(name="Bob")["games"]
    cyd.arena_join(name="Cyd")
    game = {"game_id": view["game_id"]}
    for player, turn in [(ada, 1), (bob, 1), (ada, 2)]:
        assert player.arena_move(**game, turn=turn, move=C) == {"sealed": True}

    def kill_and_reconnect():
        server.kill()
        server.start()
        return [server.socket(player.key) for player in (ada, bob, cyd)]

    ada, bob, cyd = kill_and_reconnect()
    [resumed] = ada.arena_status()["games"]
    assert (resumed["seq"], resumed["open"]["your_move"]) == (4, C)
    assert resumed["history"][0]["moves"] == [C, C]
    assert cyd.arena_status()["state"] == "waiting"
    final = play_out(view["game_id"], {ada: C, bob: C})
    for player in (ada, bob):
        play_out(player.arena_join()["games"][0]["game_id"], {player: C})
    server.operator().ops_end(tournament_id=opened["tournament_id"])

    ada, bob, cyd = kill_and_reconnect()
    assert cyd.leaderboard(tournament_id=opened["tournament_id"])["champions"] == ["Ada"]
    assert [player.arena_status()["credit"] for player in (ada, bob)] == ["0.25", "0.00"]
    keys = KeySet.import_key_set(json.loads(server.get("/.well-known/jwks.json")))
    signed = jws.deserialize_compact(cyd.record(**game)["jws"], keys, algorithms=["EdDSA"])
    assert signed.headers() == {"alg": "EdDSA", "kid": keys.keys[0].thumbprint()}
    record = json.loads(signed.payload)
    assert record["seed_hash"] == view["seed_hash"]
    assert [p["score"] for p in record["players"]] == [3 * len(final["history"])] * 2


def test_the_data_is_private_and_a_second_server_is_refused(server):
    server.player()
    assert {stat.S_IMODE(file.stat().st_mode) for file in server.data.iterdir()} == {0o600}
    second = anthill("serve", "--data", server.data, "--port", 0)
    assert (second.returncode, second.stdout) == (1, "")
    assert "Another server is using" in second.stderr
    assert server.get("/healthz") == "ok\n"


def test_a_port_that_is_taken_is_named(server, tmp_path):
    second = anthill("serve", "--data", tmp_path / "other", "--port", server.port)
    assert second.stderr.startswith(f"Error: Cannot listen on 127.0.0.1 port {server.port}")
