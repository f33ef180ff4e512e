import csv
import re
from pathlib import Path

import pandas
import pytest
import trio

from anthill.actors.environment import Environment
from anthill.lab.export import writing
from anthill.protocol.client import Answer, open_agent
from anthill.protocol.plugins.loading import shipped_file
from anthill.protocol.settings import OtrSettings, Settings
from anthill.protocol.signing import unverified_payload
from anthill.server.app import open_server
from anthill.store.folder import open_folder
from tests.support.players import NO_FLIPS, examples, invoke, rows
from tests.support.rig import refused
from tests.support.serving import Server, play_out

FORMULA, AWKWARD = "=SUM(1,2)", 'Zoë, "蟻"'


@pytest.fixture
def played(tmp_path):
    """A server on which one ranked match has finished, and a practice match is running."""
    with Server(tmp_path, NO_FLIPS) as server:
        server.operator().ops_open(game="trust", seconds=600)
        first, second = server.player(), server.player()
        first.arena_join(name=FORMULA, model="@model")
        game_id = second.arena_join(name=AWKWARD, model="hidden-model")["games"][0]["game_id"]
        server.view = play_out(game_id, {first: "cooperate", second: "betray"})
        first.arena_join(practice=True)
        yield server


def export_from(server, *flags):
    folder = server.folder / "out"
    assert invoke("export", folder, "--url", server.url, *flags).exit_code == 0
    return folder


def test_pandas_reads_the_same_games_turns_and_standings_from_both_forms(played):
    folder, turns = export_from(played), len(played.view["history"])
    for read in (
        lambda name: pandas.read_json(folder / f"{name}.jsonl", lines=True),
        lambda name: pandas.read_csv(folder / f"{name}.csv"),
    ):
        assert list(read("games").score) == [0, 5 * turns]
        assert read("games").game_id[0] == played.view["game_id"]
        assert read("turns").groupby("name").points.sum()[AWKWARD] == 5 * turns
        assert list(read("turns").answered) == [True] * 2 * turns
        assert list(read("standings").colony_score) == [5, 5]


def test_the_example_of_the_docs_reads_an_export(played, capsys):
    [example] = examples("export.md", "python")
    exec(example.replace("data/", f"{export_from(played)}/"))
    assert re.search(f"{AWKWARD} +5.0", capsys.readouterr().out)


def test_a_formula_is_text_in_csv_and_exact_in_json_lines(played):
    folder = export_from(played)
    for name in ("games", "turns", "standings"):
        with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            assert (f"'{FORMULA}", "'@model") in {
                (row["name"], row["model"]) for row in csv.DictReader(file)
            }
        assert FORMULA in {row["name"] for row in rows(folder / f"{name}.jsonl")}


def test_a_removed_name_is_in_no_file(played):
    def everything():
        folder = export_from(played)
        signed = map(unverified_payload, (folder / "records.jws").read_text().split())
        return b"".join([*signed, *map(Path.read_bytes, folder.iterdir())]).decode()

    assert "Zoë" in everything()
    played.operator().ops_remove(name=AWKWARD)
    assert not re.search("Zoë|hidden-model", everything())


def test_paging_loses_and_repeats_nothing(played, monkeypatch):
    played.operator().ops_open(game="rps", seconds=600)
    whole = {path.name: path.read_bytes() for path in export_from(played).iterdir()}
    monkeypatch.setattr(writing, "_RECORDS_PAGE", 1)
    monkeypatch.setattr(writing, "_TOURNAMENTS_PAGE", 1)
    monkeypatch.setattr(writing, "_STANDINGS_PAGE", 1)
    assert {path.name: path.read_bytes() for path in export_from(played).iterdir()} == whole


def test_an_export_of_nothing_still_has_its_columns(played):
    folder = export_from(played, "--game", "rps")
    assert [
        pandas.read_csv(folder / f"{name}.csv").shape[0] for name in ("games", "standings")
    ] == [0, 0]


def test_a_failed_export_leaves_the_last_one(played):
    folder = export_from(played)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert invoke("export", folder, "--url", played.url, "--tournament", "absent").exit_code == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def verify(folder):
    return invoke("verify", folder, "--keys", folder / "jwks.json")


def test_a_whole_export_verifies_and_any_change_is_named(played):
    folder = export_from(played)
    assert verify(folder).output.startswith("Valid. 1 games")
    assert invoke("verify", folder, "--keys", played.url).exit_code == 0
    for name, change, cause in [
        ("turns.csv", lambda text: text.replace(b"betray", b"cooperate", 1), "turns.csv, line 3"),
        ("games.jsonl", lambda text: text.partition(b"\n")[0], "games.jsonl lacks rows"),
        ("records.jws", lambda text: text * 2, "line 2: game 1-"),
        ("records.jws", lambda text: b"", "games.jsonl, line 1"),
        ("records.jws", lambda text: text.replace(b".ey", b".fy"), "records.jws, line 1"),
        ("records.jws", lambda text: b"\xff" + text, "records.jws, line 1"),
        ("turns.jsonl", lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"), "Valid"),
    ]:
        (folder / name).write_bytes(change(kept := (folder / name).read_bytes()))
        done = verify(folder)
        assert cause in done.output
        assert done.exit_code == (cause != "Valid")
        (folder / name).write_bytes(kept)
    (folder / "records.jws").unlink()
    assert "records.jws: No such file" in verify(folder).stderr


def test_an_export_without_the_columns_that_came_later_verifies(played):
    folder = export_from(played)
    later = rb',"role":null.*(?=})|,"role".*(?=\r)|,""(,True,"","")?(?=\r)'
    for table in *folder.glob("games.*"), *folder.glob("turns.*"):
        table.write_bytes(re.sub(later, b"", table.read_bytes()))
    assert list(rows(folder / "turns.jsonl")[0])[-1] == "conceded"
    assert verify(folder).output.startswith("Valid. 1 games")


def test_messages_and_scores_of_an_added_game_are_exported_as_text(tmp_path):
    game = shipped_file("stag-hunt")
    (tmp_path / "talk.toml").write_text(f"talk = true\n{game.read_text()}")
    with Server(tmp_path, f'games = ["talk.toml"]\n{NO_FLIPS}') as server:
        server.operator().ops_open(game="stag-hunt", seconds=600)
        players = server.player(), server.player()
        players[0].arena_join(name="Ada", game="stag-hunt")
        game_id = players[1].arena_join(name="Bob", game="stag-hunt")["games"][0]["game_id"]
        controls = "\0=1\x1b[2J\x9b\nend"
        for player, message in zip(players, (FORMULA, controls), strict=True):
            player.arena_say(game_id=game_id, turn=1, message=message)
        play_out(game_id, dict.fromkeys(players, "stag"))
        folder = export_from(server)
    assert [row["message"] for row in rows(folder / "turns.jsonl")[:3]] == [FORMULA, controls, ""]
    spelt = "\\u0000=1\\u001b[2J\\u009b\nend"
    assert list(pandas.read_csv(folder / "turns.csv").message[:2]) == [f"'{FORMULA}", spelt]
    assert all(row["score"] > 0 for row in rows(folder / "standings.jsonl"))
    assert verify(folder).exit_code == 0


async def test_records_in_bulk_have_a_limit_of_their_own(rig):
    await rig.restart(limits={"record_bytes_per_second": 100, "network_requests_per_second": 20})
    ada = await rig.player("Ada")
    for _ in range(3):
        game_id = (await ada.call("arena_join", name="Ada", practice=True))["games"][0]["game_id"]
        await ada.call("arena_leave", game_id=game_id)
    page = await ada.call("records", limit=2)
    assert (len(page["records"]), page["before"]) == (2, "2")
    with refused("rate_limited"):
        await ada.call("records", before="2")
    await ada.call("lobby")
    await trio.sleep(60)
    page = await ada.call("records", before="2")
    assert (len(page["records"]), page["before"]) == (1, None)


async def export_of_one_game(folder, game, strategy):
    """The files without their times, and the final view. Every call has the same draws."""
    settings = Settings(schedule="manual", otr=OtrSettings(house_wait_seconds=0, audit_chance=0.5))
    with open_folder(folder / "data") as data:
        async with (
            open_server(Environment(data, settings, new_seed=lambda *_: bytes(32))) as server,
            open_agent(server.url, key_file=folder / "key") as agent,
        ):
            view = await agent.play(strategy, game, name="Ada")
            await writing.Export(agent.client).write(folder, lambda total: None)
    files = sorted([*folder.glob("*.csv"), *folder.glob("*.jsonl")])
    return [re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]+Z", b"", file.read_bytes()) for file in files], view


@pytest.mark.parametrize("game", ["solo", "colony"])
async def test_unaudited_choices_and_notes_leave_no_mark_and_audited_ones_do(tmp_path, game):
    def differing_in(turns):
        def choose(view):
            differs = view.open.turn in turns
            return Answer(view.choices[differs], note="my secret" if differs else None)

        return choose

    plain, view = await export_of_one_game(tmp_path / "plain", game, differing_in([]))
    audited = [entry.turn for entry in view.history if entry.audited]
    unseen = [entry.turn for entry in view.history if not (entry.on_record or entry.audited)]
    secret, other_view = await export_of_one_game(tmp_path / "secret", game, differing_in(unseen))
    caught, _ = await export_of_one_game(tmp_path / "caught", game, differing_in(audited))
    assert other_view.my_moves != view.my_moves
    assert secret == plain
    assert caught != plain
