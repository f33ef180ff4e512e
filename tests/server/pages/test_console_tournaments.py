"""A tournament run from the console, as a teacher would."""

import csv
import os
import re
import shlex
import subprocess
from contextlib import ExitStack

import attrs
import pytest
from playwright.sync_api import expect

from anthill.protocol.settings import MatchSettings, PrizeSettings
from tests.server.pages.clock import skip_until, stop_the_clock
from tests.server.pages.console import begin, do, press, row, search, submit
from tests.server.pages.scenes import entrant, fits, pair, unlock
from tests.support.serving import MANUAL, Server

OPEN = "Open a tournament"


@pytest.mark.heavy
def test_a_class_of_six_plays_its_showdown_and_hears_of_the_champion(page, server):
    unlock(page, server)
    dialog = begin(page, page, OPEN)
    dialog.get_by_text("Settings", exact=True).click()
    dialog.get_by_label("Matches for each agent").fill("2")
    dialog.get_by_label("Chance of a flipped move").fill("0")  # so that all are level
    submit(dialog)
    expect(dialog).to_contain_text("Opened")
    press(dialog, "Close")
    tournament = row(page, "trust-1")
    command = shlex.split(tournament.locator(".command code").inner_text())
    env = os.environ | {"XDG_CONFIG_HOME": str(server.folder / "config")}
    with ExitStack() as stack:
        pupils = []
        for name in ("Ada", "Bob", "Cyd", "Dee", "Eve", "Fay"):
            pupil = subprocess.Popen([*command, "--name", name], env=env, stdout=subprocess.PIPE)
            pupils.append(stack.enter_context(pupil))
            stack.callback(pupil.kill)
        expect(tournament).to_contain_text("6 qualified", timeout=120_000)

        assert "play a showdown" in do(page, tournament, "End")
        expect(tournament.locator(".champion")).to_be_visible(timeout=60_000)
        board = server.rpc("leaderboard", tournament_id="trust-1")
        assert server.rpc("watch", game_id=board["showdown_id"])["end_reason"] == "completed"
        champion = board["champions"][0]
        for pupil in pupils:
            assert champion.encode() in pupil.communicate(timeout=60)[0].splitlines()[-1]
            assert pupil.returncode == 0


def test_a_tournament_that_is_in_the_way_is_ended_without_losing_the_form(page, server):
    server.operator().ops_open(game="trust", seconds=600)
    unlock(page, server)
    submit(begin(page, page, OPEN, {"Length": "7"}))
    ending, opening = (page.get_by_role("dialog", name=name) for name in ("End trust-1", OPEN))
    expect(opening).to_contain_text("End trust-1")
    for game in ("rps", "trust"):
        opening.get_by_label("Game", exact=True).select_option(game)
    expect(opening).not_to_contain_text("trust-1")

    submit(opening)
    press(page, "End trust-1")
    ending.get_by_label("Reason").fill("a class")
    submit(ending)
    expect(ending).to_contain_text("Ended trust-1")
    press(ending, "Close")
    expect(opening).not_to_contain_text("trust-1")
    submit(opening)
    expect(opening).to_contain_text("Opened trust-2 for 7 minutes")
    assert [entry["reason"] for entry in server.operator().ops_log()["actions"]][1] == "a class"


def test_a_showdown_whose_finalists_have_left_is_settled_from_its_row(page, server):
    server.operator().ops_open(game="trust", seconds=600, settings={"flip_chance": 0})
    players = [entrant(server, "Ada"), entrant(server, "Bob")]
    pair(server, players).play_out("cooperate", "cooperate")
    for player in players:
        pair(server, [player]).play_out("cooperate")
    unlock(page, server)
    tournament = row(page, "trust-1")

    assert "Ada and Bob are level, and play a showdown" in do(page, tournament, "End")
    assert "share the prize" in do(page, tournament, "Settle showdown")
    expect(tournament.locator(".champion")).to_have_text("Ada and Bob")
    expect(tournament.locator("button")).to_have_text(["Download standings"])


def test_settings_are_a_form_with_units_and_each_change_is_told(page, server):
    page.set_viewport_size({"width": 320, "height": 600})
    unlock(page, server)
    dialog = begin(page, page, OPEN, {"Game": "RPS Cup", "with language models": True})
    dialog.get_by_text("Settings", exact=True).click()
    for setting in attrs.fields_dict(MatchSettings) | attrs.fields_dict(PrizeSettings):
        if setting != "admit_new_profiles":
            expect(dialog.locator(f"input[id^={setting}]")).to_be_visible()
    expect(dialog.get_by_label("Time for each later move", exact=True)).to_have_value("2")
    dialog.get_by_label("Matches for each agent").fill("4")
    submit(dialog)
    expect(dialog).to_contain_text("Opened rps-1 for 1 hour")
    expect(dialog).to_contain_text(f"play --url {server.url} --game rps --games 4 --stay")
    press(dialog, "Close")

    tournament = row(page, "rps-1")
    changes = {
        "Time for each later move": "45",
        "Time for each later move, unit": "seconds",
        "Chance of a flipped move": "7",
        "Reason": "slow network",
    }
    told = do(page, tournament, "Settings", changes)
    assert "from 2 minutes to 45 seconds and the chance of a flipped move from 5% to 7%." in told
    assert "by 2 hours" in do(page, tournament, "Extend", {"By": "2", "By, unit": "hours"})
    expect(tournament).to_contain_text(re.compile("Ends in [23] h"))

    for action, answers, words in [
        ("Extend", {"By": "0"}, "“By” must be more than 0 s and at most 30 d."),
        ("Extend", {"By": "-5"}, "“By” must be more than 0 s and at most 30 d."),
        ("Extend", {"By": "31", "By, unit": "days"}, "at most 30 d."),
        (
            "Settings",
            {"No second prize within": "4000", "Reason": "fairness"},
            "“No second prize within” must be at least 0 days and at most 3,650 days.",
        ),
    ]:
        dialog = begin(page, tournament, action, answers)
        submit(dialog)
        expect(dialog.get_by_role("alert")).to_contain_text(words)
        expect(dialog.get_by_label(next(iter(answers)), exact=True)).to_be_focused()
        expect(dialog.get_by_role("alert")).to_be_in_viewport()
        assert fits(page)
        press(dialog, "Close")


def test_an_added_game_is_opened_and_cancelled_and_the_schedule_is_given_an_end(page, tmp_path):
    config = MANUAL.replace("manual", "official") + 'games = ["stag-hunt"]\n'
    with Server(tmp_path, config) as server:
        unlock(page, server)
        do(page, page, OPEN, {"Game": "Stag Hunt"})
        pair(server, [entrant(server, "Ada"), entrant(server, "Bob")], game="stag-hunt")
        search(page, "stag")
        tournament = page.locator("li.row")
        expect(tournament).to_have_count(1)
        expect(tournament).to_contain_text(re.compile("1 running match.*--game stag-hunt"))

        dialog = begin(page, tournament, "Cancel", {"Nobody gets the prize": True})
        expect(dialog.locator(".effect")).to_contain_text("1 running match. Nobody gets the prize.")
        submit(dialog)
        expect(tournament).to_contain_text("Cancelled")
        press(dialog, "Close")

        do(page, page, "End of the schedule", {"Date": "2099-01-01"})
        assert server.rpc("lobby")["end_date"].startswith("2099-01-01")
        server.operator().ops_end_date(date="2099-02-02T12:30:00Z")
        page.reload()
        dialog = begin(page, page, "End of the schedule")
        expect(dialog.get_by_label("Date")).to_have_value("2099-02-02")
        assert fits(page)
        submit(dialog)
        expect(dialog).to_contain_text("ends at 12:30 UTC on 2099-02-02. Nothing changed.")
        press(dialog, "Close")
        assert "now has no end" in do(page, page, "End of the schedule", {"Date": ""})

        server.operator().ops_pause()
        search(page, "running")
        expect(tournament).to_contain_text(
            re.compile("Ends in .* a pause does not move a scheduled end"), use_inner_text=True
        )


def test_a_class_is_counted_named_paused_ended_as_previewed_and_downloaded(page, server):
    operator = server.operator()
    operator.ops_open(game="rps", seconds=600)
    ada, bob, cyd = (entrant(server, name) for name in ("Ada", "Bob", "Cyd"))
    for players in ([ada, bob], [ada, cyd], [bob, cyd]):
        pair(server, players, game="rps").play_out("paper", "rock")
    voided = [entrant(server, "=1+2", '@SUM(1,"a")'), entrant(server, "Zoë")]
    operator.ops_void(game_id=pair(server, voided, game="rps").game_id)
    server.player().arena_join(name="Late", game="rps")
    page.set_viewport_size({"width": 320, "height": 700})
    unlock(page, server)
    tournament = row(page, "rps-1")
    expect(tournament).to_contain_text("6 entrants · 3 qualified · 1 waiting")
    expect(tournament).to_contain_text("=1+2, Zoë, Late each need 2 more finished matches")
    assert fits(page)

    operator.ops_pause()
    skip_until(tournament, re.compile(r"Paused, with \d+:\d\d left"))
    expect(tournament.locator(".countdown")).to_have_count(0)
    operator.ops_pause(paused=False)
    skip_until(tournament, "Ends in")

    dialog = begin(page, tournament, "End")
    expect(dialog).to_contain_text("They are =1+2, Late and Zoë. Ada gets the prize")
    operator.ops_suspend(name="Ada")
    stop_the_clock(page)
    submit(dialog)
    expect(dialog.get_by_role("alert")).to_contain_text("nothing was done")
    expect(dialog.locator(".effect")).to_contain_text("Bob gets the prize")
    expect(dialog.locator("button.danger")).to_be_disabled()  # for the rest of a double click
    assert server.rpc("leaderboard")["state"] == "running"
    page.clock.fast_forward(1000)
    page.clock.resume()
    assert fits(page)
    submit(dialog)
    expect(dialog).to_contain_text("Ended rps-1. Bob gets the prize")
    press(dialog, "Close")
    expect(tournament).to_contain_text(re.compile("Decided.*6 entrants"))

    with page.expect_download() as download:
        press(tournament, "Download standings")
    assert download.value.suggested_filename == "rps-1-standings.csv"
    text = download.value.path().read_text(encoding="utf-8")
    assert text.startswith("\N{BYTE ORDER MARK}")
    rows = list(csv.DictReader(text.splitlines()))
    assert [row["name"] for row in rows] == ["Ada", "Bob", "Cyd", "'=1+2", "Zoë", "Late"]
    assert [row["champion"] for row in rows[:2]] == ["False", "True"]
    assert (rows[0]["passed_over"], rows[2]["throw_difference"]) == ("barred", "-10")
    assert (rows[3]["rank"], rows[3]["model"]) == ("", '\'@SUM(1,"a")')
