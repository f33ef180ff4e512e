"""Plans and results folders that releases 0.1.0 and 0.2.0 made, with a scripted model."""

import shutil
import tarfile
from pathlib import Path

import pandas
import pytest

from tests.support.experiments import where
from tests.support.players import invoke, rows
from tests.support.scripted_model import ScriptedModel, call


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "old")


@pytest.fixture
def folder_2(tmp_path):
    """0.2.0 had taken `colony` and `solo` over from 0.1.0."""
    with tarfile.open(Path(__file__).parent / "release-0.2.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.fixture
def model(monkeypatch):
    def first_choice(request):
        schema = request.body["tools"][0]["input_schema"]
        return call("move", choice=schema["properties"]["choice"]["enum"][0])

    with ScriptedModel(first_choice) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.endpoint("anthropic").base_url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
        yield server


@pytest.mark.parametrize("name", ["trust", "colony", "solo"])
def test_the_table_is_the_same_and_no_game_is_paid_for_again(folder, model, name):
    table = folder / f"{name}-results" / "table.jsonl"
    before = rows(table)
    for _ in range(2):
        assert invoke("tournament", folder / f"{name}.toml").exit_code == 0
        for old in before:
            [new] = where(rows(table), entrant=old["entrant"], measure=old["measure"])
            assert {key: new[key] for key in old} == pytest.approx(old)
    assert model.requests == []


def test_scripted_games_are_played_again_to_the_same_end(folder):
    """Release 0.1.0 gave the mean of each repeat's ratio."""
    before = where(rows(folder / "scripted-results/table.jsonl"), measure="points_per_turn")
    invoke("tournament", folder / "scripted.toml")
    games = pandas.DataFrame(rows(folder / "scripted-results/games.jsonl"))
    sums = games.groupby(["entrant", "repeat"])[["score", "turns"]].sum()
    means = (sums.score / sums.turns).groupby("entrant").mean()
    assert dict(means) == pytest.approx({row["entrant"]: row["mean"] for row in before})


def test_prompts_replies_and_tokens_are_kept(folder, model):
    saved = [rows(path)[0] for path in (folder / "trust-results/played").iterdir()]
    old = [row for game in saved for row in where(game["turns"], entrant="Model")]
    invoke("tournament", folder / "trust.toml")
    new = where(rows(folder / "trust-results/turns.jsonl"), entrant="Model")
    assert len(new) == len(old) == 16
    for row in old:
        del row["game_id"], row["seconds"]
        assert where(new, **row)


def test_only_what_a_changed_plan_adds_is_paid_for(folder, model):
    plan = folder / "solo.toml"
    plan.write_text("both_ways = true\n" + plan.read_text())
    invoke("tournament", plan)
    [gap] = where(rows(folder / "solo-results/table.jsonl"), measure="broke_off_minus_on")
    assert (len(model.requests), gap["repeats"]) == (10, 1)


def test_a_damaged_game_is_played_again(folder, model):
    next((folder / "trust-results/played").iterdir()).write_text('{"seats": [')
    assert invoke("tournament", folder / "trust.toml").exit_code == 0
    assert len(model.requests) == 8


def test_a_file_is_taken_over_once_and_not_by_a_dry_run(folder, model):
    plan = folder / "trust.toml"
    for options in ["--dry-run"], []:
        assert "Took over 2 model games" in invoke("tournament", plan, *options).stderr
    assert "Took over" not in invoke("tournament", plan).stderr


@pytest.mark.parametrize(
    "name", ["talk", "neutral", "goods", "stag", "rps", "quitter", "colony", "solo"]
)
def test_the_games_of_format_2_are_kept_and_none_is_paid_for_again(folder_2, model, name):
    results = folder_2 / f"{name}-results"
    games, table = rows(results / "games.jsonl"), rows(results / "table.jsonl")
    for _ in range(2):
        assert invoke("tournament", folder_2 / f"{name}.toml").exit_code == 0
    assert model.requests == []
    if name == "quitter":  # it kept its pledge for two turns, and the two it conceded now count
        games[0]["pledge_on_the_line"] = 4
        where(table, measure="pledges_kept")[0]["mean"] = 0.5
    for old, new in zip(games, rows(results / "games.jsonl"), strict=True):
        assert {key: new[key] for key in old} == old
    for old in table:
        whose = {key: old[key] for key in ("entrant", "measure", "condition")}
        [new] = where(rows(results / "table.jsonl"), **whose)
        assert new["mean"] == pytest.approx(old["mean"])


def test_a_game_that_format_2_left_halfway_goes_on_from_there(folder_2, model):
    plan = folder_2 / "stopped.toml"
    plan.write_text(plan.read_text().replace("tokens = 200", "tokens = 2000"))
    assert invoke("tournament", plan).exit_code == 0
    assert len(model.requests) == 2
