"""A tournament's page gives the true reason for its order and its prize."""

import re

from playwright.sync_api import expect

from tests.server.pages.clock import skip_until
from tests.server.pages.scenes import card, entrant, fits, pair
from tests.support.serving import MANUAL, Server

C = "cooperate"
IS_WHOLE = "box => box.scrollWidth <= box.clientWidth"
DUEL = """
name = "duel"
title = "Duel"
summary = "One turn."
choices = ["up", "down"]
turns = 1
[payoffs]
up = { up = 1, down = 2 }
down = { up = 0, down = 1 }
"""


def open_level(server, players, **joining):
    """A Trust Game in which these agents qualify, all level. Returns its id."""
    settings = {"flip_chance": 0, "cooldown_days": 0}
    opened = server.operator().ops_open(game="trust", seconds=600, settings=settings)
    for first in range(0, len(players), 2):
        pair(server, players[first : first + 2], **joining).play_out(C, C)
    for player in players:
        pair(server, [player]).play_out(C)
    return opened["tournament_id"]


def show(page, server, tournament_id):
    page.set_viewport_size({"width": 320, "height": 700})
    page.goto(f"{server.url}/arena/tournament/{tournament_id}")
    return card(page, "Standings").locator("tbody tr")


def test_four_level_agents_get_reasons_and_one_removed_finalist_is_champion(page, arena):
    players = [entrant(arena, name) for name in ("Ada", "Bob", "Cyd", "Dee")]
    tournament_id, operator = open_level(arena, players), arena.operator()
    rows = show(page, arena, tournament_id)
    left_out = ["the two finalists started playing first"] * 2
    expect(rows).to_contain_text(["As things stand, it plays a showdown"] * 2 + left_out)

    operator.ops_end(tournament_id=tournament_id)
    showdown_id = arena.rpc("leaderboard", tournament_id=tournament_id)["showdown_id"]
    for player, throw in zip(players, ("rock", "paper"), strict=False):
        player.arena_move(game_id=showdown_id, turn=1, move=throw)
    operator.ops_end(tournament_id=tournament_id, force=True)
    for name in ("Ada", "Bob"):
        operator.ops_remove(name=name)
    skip_until(rows.nth(1), "Removed agent Champion")
    expect(rows).to_contain_text(
        ["Removed agent Qualified", "Removed agent Champion", "Cyd", "Dee"]
    )
    expect(rows).to_contain_text(["Played the showdown"] * 2 + left_out)
    assert card(page, "Standings").locator(".scrolls").evaluate(IS_WHOLE)
    assert fits(page)


def test_the_pledges_shown_are_those_of_the_tie_break_and_a_cancellation_says_why(page, arena):
    players = [entrant(arena, name) for name in ("Eve", "Fay", "Gus", "Hal")]
    tournament_id, operator = open_level(arena, players, pledge=True), arena.operator()
    turns = arena.rpc("leaderboard", tournament_id=tournament_id)["rows"][2]["answered_turns"]
    forfeited = pair(arena, [players[2], entrant(arena, "Ivy")], pledge=True)
    forfeited.play(1, "betray", C)
    forfeited.players[0].arena_leave(game_id=forfeited.game_id)
    operator.ops_cancel(tournament_id=tournament_id, cheating=False)

    rows = show(page, arena, tournament_id)
    expect(page.get_by_text("by the operator, and the leader got the prize")).to_be_visible()
    expect(rows.first).to_contain_text("Eve Champion")
    pledges = rows.filter(has_text="Gus").locator("td", has_text="with forfeits")
    expect(pledges).to_have_text(re.compile(rf"^{turns}/{turns}{turns}/\d+ with forfeits"))
    expect(rows.nth(1)).to_contain_text("the prize goes to whoever started playing first")
    assert fits(page)

    for cheating in (True, False):
        opened = operator.ops_open(game="rps", seconds=600)
        operator.ops_cancel(tournament_id=opened["tournament_id"], cheating=cheating)
    page.goto(f"{arena.url}/arena/tournaments")
    expect(page.locator("tbody tr")).to_contain_text(
        ["no agent was eligible for a prize", "Cancelled for cheating, so there is no prize"]
    )
    assert fits(page)


def test_standings_keep_the_name_of_their_score_after_the_game_is_edited(page, tmp_path):
    (tmp_path / "duel.toml").write_text('rank_by = "joint"' + DUEL)
    with Server(tmp_path, MANUAL + 'games = ["duel.toml"]') as server:
        server.operator().ops_open(game="duel", seconds=600)
        players = [entrant(server, "Ada"), entrant(server, "Bob")]
        pair(server, players, game="duel").play_out("up", "up")
        server.operator().ops_end(tournament_id="duel-1")
        server.kill()
        (tmp_path / "duel.toml").write_text('rank_by = "wins"' + DUEL)
        server.start()
        show(page, server, "duel-1")
        expect(card(page, "Standings")).to_contain_text("Joint points a turn")
        expect(card(page, "How it is ranked")).to_contain_text("ranks by joint points a turn")
