import json
import textwrap

import pytest

from tests.support.serving import Server, anthill, play_out


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("arena")) as server:
        ada = server.player()
        [view] = ada.arena_join(name="Ada", practice=True)["games"]
        play_out(view["game_id"], {ada: "betray"})
        (server.folder / "jwks.json").write_text(server.get("/.well-known/jwks.json"))
        yield server, ada.record(game_id=view["game_id"])


def check(server, text, keys=None):
    (server.folder / "record").write_bytes(text.encode())
    return anthill("verify", "record", "--keys", keys or "jwks.json", cwd=server.folder)


@pytest.mark.parametrize("rest", ["", "/?turn=3#board"])
def test_a_games_page_verifies_against_its_own_arena(played, rest):
    server, signed = played
    done = anthill("verify", f"{server.url}/arena/match/{signed['record']['game_id']}{rest}")
    assert (done.returncode, done.stdout[:17]) == (0, "Valid. trust game")


def test_a_pages_path_alone_is_looked_up_at_the_usual_arena(played, monkeypatch):
    server, signed = played
    monkeypatch.setenv("ANTHILL_URL", server.url)
    assert anthill("verify", f"/arena/match/{signed['record']['game_id']}").returncode == 0


@pytest.mark.parametrize(
    "saved",
    [
        lambda signed: signed["jws"],
        lambda signed: "\ufeff" + "\r\n".join(textwrap.wrap(signed["jws"], 76)),
        lambda signed: json.dumps(signed, indent=2),
        lambda signed: json.dumps({"jsonrpc": "2.0", "id": 1, "result": signed}),
    ],
)
def test_a_file_verifies_offline_however_it_was_saved(played, saved):
    server, signed = played
    assert check(server, saved(signed)).returncode == 0


def test_a_changed_byte_or_a_changed_copy_fails_with_the_reason(played):
    server, signed = played
    jws = signed["jws"]
    changed = check(server, jws[:300] + ("A" if jws[300] != "A" else "B") + jws[301:], server.url)
    assert (changed.returncode, changed.stdout) == (1, "")
    assert "signature does not match" in changed.stderr
    copy = signed | {"record": signed["record"] | {"kind": "ranked"}}
    assert "`record` was changed" in check(server, json.dumps(copy)).stderr


def test_another_arenas_keys_fail(played, server):
    assert "key that you do not trust" in check(played[0], played[1]["jws"], server.url).stderr
