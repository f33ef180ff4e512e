import csv
import re

import pandas
import pytest

from anthill.actors.environment import Environment
from anthill.lab import export
from anthill.protocol.client import Answer, open_agent
from anthill.protocol.settings import OtrSettings, Settings
from anthill.server.app import open_server
from anthill.store.folder import open_folder
from tests.support.players import NO_FLIPS, examples, invoke, rows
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
    [example] = examples("research.md", "python")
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
        return "".join(path.read_text() for path in export_from(played).iterdir())

    assert "Zoë" in everything()
    played.operator().ops_remove(name=AWKWARD)
    assert not re.search("Zoë|hidden-model", everything())


def test_paging_loses_and_repeats_nothing(played, monkeypatch):
    played.operator().ops_open(game="rps", seconds=600)
    whole = {path.name: path.read_bytes() for path in export_from(played).iterdir()}
    monkeypatch.setattr(export, "_PAGE", 1)
    monkeypatch.setattr(export, "_STANDINGS_PAGE", 1)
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


async def export_of_one_game(folder, game, strategy):
    """The files without their times, and the final view. Every call has the same draws."""
    settings = Settings(schedule="manual", otr=OtrSettings(house_wait_seconds=0, audit_chance=0.5))
    with open_folder(folder / "data") as data:
        async with (
            open_server(Environment(data, settings, new_seed=lambda *_: bytes(32))) as server,
            open_agent(server.url, key_file=folder / "key") as agent,
        ):
            view = await agent.play(strategy, game, name="Ada")
            await export.Export(agent.client).write(folder, lambda total: None)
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
