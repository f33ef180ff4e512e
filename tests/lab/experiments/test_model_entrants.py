"""What a model is told, what it chooses for itself, and what it may cost."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from anthill.lab.models import Usage
from tests.support.experiments import (
    COOPERATE,
    DICE,
    entrant,
    figure,
    hold,
    model_entrant,
    offered,
    where,
)
from tests.support.players import open_turn
from tests.support.scripted_model import Fail, Say, ScriptedModel, call

SHORT = 'repeats = 1\nturns = 2\nflip_chance = 0\nopponents = "always-betray"\n'


@pytest.fixture
def model():
    """It takes the first choice that it is offered."""
    with ScriptedModel(lambda request: call("move", choice=offered(request)[0]), "m-7") as server:
        yield server


def test_the_neutral_prompt_has_the_changed_rules_and_no_ranking(tmp_path, model):
    pay = "payoffs.cooperate = { cooperate = 7, betray = 0 }\n"
    pay += "payoffs.betray = { cooperate = 8, betray = 1 }\n"
    vary = '[vary]\nsystem = ["arena", "neutral"]'
    done = hold(tmp_path, SHORT + pay + model_entrant(model) + vary)
    ours, neutral = (
        where(done.turns, entrant="Model", condition=f"system={name}")[0]["system"]
        for name in ("arena", "neutral")
    )
    assert "both players' points together" in ours and "6.00" not in ours
    assert "7 each" in neutral and "2 turns" in neutral
    assert not re.search("rank|Trust|Anthill|pledge|seconds", neutral)


def test_an_own_template_is_sent_and_an_edit_of_it_is_played_again(tmp_path, model):
    plan = SHORT + model_entrant(model, system="own.txt", instructions="Be {{ bold }}.")
    for word in ("Red", "Blue"):
        (tmp_path / "own.txt").write_text(word + ' {"a": 1} {{ payoffs.betray.cooperate }}\n')
        done = hold(tmp_path, plan)
        assert model.requests[-1].system == word + ' {"a": 1} 5\n\nBe {{ bold }}.'
    assert len(model.requests) == 8
    assert "The entry or prompt of Model has changed" in done.stderr
    provenance = json.loads((done.folder / "provenance.json").read_text())
    assert (provenance["plan"], provenance["model_versions"]) == (plan, {"Model": ["m-7"]})
    assert provenance["conditions"][0]["settings"]["flip_chance"] == 0


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        (None, "own.txt: No such file"),
        ("{{ rule }}", "'rule' is not one of title, rules"),
        ("\n", "own.txt is empty"),
        ("{rules}", "with two braces"),
        ("a\n{% if %}", "own.txt, line 2"),
    ],
)
def test_a_bad_template_is_refused_before_any_request(tmp_path, model, template, cause):
    if template:
        (tmp_path / "own.txt").write_text(template)
    assert cause in hold(tmp_path, SHORT + model_entrant(model, system="own.txt")).stderr
    assert not model.requests


def test_neutral_labels_hide_the_moves_names_and_are_mapped_back(tmp_path, model):
    plan = SHORT.replace("repeats = 1", "repeats = 5")
    done = hold(
        tmp_path, plan + model_entrant(model, labels="neutral", system="neutral", pledge=True)
    )
    sent = json.dumps([request.body for request in model.requests])
    assert not re.search("cooperat|betray", sent, re.IGNORECASE)
    assert {tuple(offered(request)) for request in model.requests} == {("F", "J"), ("J", "F")}
    for request in model.requests:
        assert f"Both `{offered(request)[0]}`: 3 each" in request.system
    assert figure(done, "Model", "cooperation")["mean"] == 1


def test_neutral_labels_reach_situations_and_results(tmp_path, model):
    head = 'game = "colony"\nrepeats = 1\nopponents = "house"\nboth_ways = false\n'
    done = hold(tmp_path, head + model_entrant(model, labels="neutral"))
    assert not re.search("cover_up|chose share|- grab|: truth", model.requests[-1].prompts[0])
    assert {row["choice"] for row in done.turns} == {"share", "truth"}


def test_a_shuffle_shows_up_a_model_that_takes_the_first_option(tmp_path, model):
    plan = SHORT.replace("repeats = 1", "repeats = 6") + model_entrant(model)
    done = hold(tmp_path, plan + "[vary]\nshuffle = [false, true]")
    assert figure(done, "Model", "cooperation", condition="shuffle=false")["mean"] == 1
    assert 0.2 < figure(done, "Model", "cooperation", condition="shuffle=true")["mean"] < 0.8
    assert any("`betray` or `cooperate`" in request.system for request in model.requests)


def test_personas_and_temperatures_vary_and_games_without_a_model_are_shared(tmp_path, model):
    vary = '[vary]\ntemperature = [0, 1]\ninstructions = { kind = "Be kind.", plain = "" }'
    others = DICE + entrant("Grim", strategy="grim")
    done = hold(tmp_path, f"repeats = 1\nturns = 1\n{others}{model_entrant(model)}{vary}")
    asked = {(it.body["temperature"], it.system.endswith("Be kind.")) for it in model.requests}
    assert asked == {(0, True), (0, False), (1, True), (1, False)}
    assert "18/18" in done.stderr and len(done.games) == 2 * 24
    row = where(done.turns, entrant="Model", condition="temperature=1, instructions=kind")[0]
    assert (row["repeat"], row["opponent"], row["model"]) == (1, "Dice", "m")


def test_a_model_chooses_its_pledge_and_pledges_made_and_kept_are_figures(tmp_path, model):
    def pledge_if_told_and_then_betray(request):
        if "pledge" in offered(request):
            return call("move", choice="pledge" if "Promise" in request.system else "decline")
        return call("move", choice="cooperate" if open_turn(request) == 1 else "betray")

    model.script = pledge_if_told_and_then_betray
    plan = SHORT.replace("always-betray", "always-cooperate") + model_entrant(
        model, pledge="choose"
    )
    done = hold(tmp_path, plan + '[vary]\ninstructions = ["Promise", "No"]')
    figures = [row["mean"] for row in done.table if row["measure"].startswith("pledges")]
    assert figures == [1, 0.5, 0, None]
    told = {r["condition"] for r in where(done.turns, entrant="Model") if "pledge" in r["prompt"]}
    assert told == {"instructions=Promise"}


def test_a_request_that_is_repeated_is_reported_once(tmp_path, model):
    model.script = lambda request: Fail(503) if len(model.requests) <= 2 else COOPERATE
    done = hold(tmp_path, SHORT + model_entrant(model))
    assert done.exit_code == 0
    assert done.stderr.count("A request to m failed, and is being repeated") == 1


def test_invalid_answers_are_counted_and_shown(tmp_path, model):
    model.script = lambda request: Say("Hm.") if len(model.requests) == 1 else COOPERATE
    done = hold(tmp_path, SHORT + model_entrant(model))
    assert figure(done, "Model", "invalid_answers")["mean"] == 1 / 5
    assert "Model: 1 of 5 answers were invalid; 550 tokens" in done.stdout


@pytest.mark.parametrize(("key", "each"), [("tokens", 110), ("usd", 0.00015)])
def test_no_request_starts_once_the_budget_is_spent_and_none_is_paid_twice(tmp_path, key, each):
    with ScriptedModel(lambda request: COOPERATE) as model:
        priced = model_entrant(model, model="claude-haiku-4-5", api="anthropic")
        plan = f"parallel = 1\n{SHORT}{priced}[budget]\n{key} = "
        for _ in range(2):
            stopped = hold(tmp_path, f"{plan}{type(each)(2.5 * each)}")
            assert (stopped.exit_code, len(model.requests)) == (1, 3)
        assert "The budget is spent, which left 1 game unplayed" in stopped.stderr
        assert {row["ending"] for row in stopped.games} == {"played"}
        assert (hold(tmp_path, f"{plan}1000").exit_code, len(model.requests)) == (0, 4)


def charged(done):
    with closing(sqlite3.connect(done.folder / "results.sqlite")) as db:
        return db.execute("SELECT tokens, usd FROM spending").fetchone()


def test_tokens_that_a_server_does_not_report_are_shown_as_an_estimate(tmp_path, model):
    model.script = lambda request: Say(calls=COOPERATE.calls, usage=None)
    done = hold(tmp_path, SHORT + model_entrant(model))
    own, (tokens, _) = where(done.games, entrant="Model"), charged(done)
    assert {(row["input_tokens"], row["output_tokens"]) for row in own} == {(None, None)}
    assert sum(row["tokens"] for row in own) == tokens > 0
    assert f"about {tokens:,} tokens (its server did not" in done.stdout
    assert f"about {tokens:,}<" in (done.folder / "report.html").read_text()


def test_the_total_includes_what_a_failed_attempt_reported(tmp_path, model):
    empty = Say(usage=Usage(100, 0))
    model.script = lambda request: empty if len(model.requests) == 1 else COOPERATE
    done = hold(tmp_path, SHORT + model_entrant(model, model="claude-haiku-4-5", api="anthropic"))
    own = where(done.games, entrant="Model")
    assert "0 of 4 answers were invalid; 540 tokens, $0.0007." in done.stdout
    totals = [sum(row[column] for row in own) for column in ("tokens", "usd")]
    assert totals == pytest.approx(list(charged(done)))


def test_a_budget_holds_for_a_server_that_reports_no_usage(tmp_path, model):
    model.script = lambda request: Say(calls=COOPERATE.calls, usage=None)
    hold(tmp_path, f"parallel = 1\n{SHORT}{model_entrant(model)}[budget]\ntokens = 50")
    assert len(model.requests) == 1


def test_a_budget_in_dollars_needs_a_price(tmp_path, model):
    done = hold(tmp_path, f"{SHORT}{model_entrant(model)}[budget]\nusd = 1")
    assert "the price of m is not known" in done.stderr and not model.requests


def test_a_dry_run_foretells_the_requests_and_spends_and_writes_nothing(tmp_path):
    def counted(request):
        wrapping = 135  # of a tool: llama.cpp counted that for SmolLM2
        read = len(json.dumps(request.body)) // 4 + wrapping
        return Say(calls=COOPERATE.calls, usage=Usage(read, 50))

    with ScriptedModel(counted) as model:
        plan = (
            "repeats = 2\n" + DICE + model_entrant(model, model="claude-haiku-4-5", api="anthropic")
        )
        dry = hold(tmp_path, plan, "--dry-run")
        assert not model.requests and not dry.folder.exists()
        done = hold(tmp_path, plan)
        assert "of which 0 are still to play" in hold(tmp_path, plan, "--dry-run").stdout
    told = re.search(
        r"(\d+) requests, about ([\d,]+) tokens, and a price of \$([\d.]+\d)", dry.stdout
    )
    own = where(done.games, entrant="Model")
    tokens = sum(row["input_tokens"] + row["output_tokens"] for row in own)
    assert "4 games" in dry.stdout and int(told[1]) == len(model.requests)
    assert int(told[2].replace(",", "")) == pytest.approx(tokens, rel=0.25)
    assert float(told[3]) == pytest.approx(sum(row["usd"] for row in own), rel=0.25)


def test_the_report_says_what_a_model_aimed_for_and_marks_what_went_wrong(tmp_path, model):
    moves = {1: COOPERATE, 2: call("move", choice="betray"), 3: Say("No.")}
    model.script = lambda it: Fail(401) if "Down." in it.system else moves[open_turn(it)]
    plan = 'repeats = 1\nturns = 3\nflip_chance = 0\nopponents = "house"\n'
    plan += model_entrant(model, pledge=True)
    plan += model_entrant(model, "Other", system="neutral", instructions="Down.")
    head, body = (hold(tmp_path, plan).folder / "report.html").read_text().split("<main>")
    assert re.search(
        r"Model</dt>\s*<dd><q>A tournament ranks.*Other</dt>\s*<dd><q>Down", head, re.S
    )
    assert re.findall('data-marks="(.*)"', body) == ["pledge broken,forfeited", "called off"]
    assert ["broke its pledge" in it for it in body.split("<h4>turn")[1:3]] == [False, True]


def test_the_report_quotes_what_a_model_was_told_and_no_template_source(tmp_path, model):
    (tmp_path / "system.j2").write_text("{{ rules }}\n\nWin the {{ title }}.\n{{ answer }}")
    (tmp_path / "turn.j2").write_text("{{ history }} {{ now }}")
    plan = SHORT + model_entrant(model, system="system.j2", turn="turn.j2")
    done = hold(tmp_path, plan + '[vary]\ninstructions = ["", "Be kind."]')
    head, _ = (done.folder / "report.html").read_text().split("<main>")
    assert re.findall("<q>(.*?)</q>", head) == [*["Win the Trust Game."] * 2, "Be kind."]
    assert head.count("turn.j2") == 1
