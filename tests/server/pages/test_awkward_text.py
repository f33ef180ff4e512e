"""Names, models, notes and reasons are text, however they are spelt and wherever they show."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.server.pages.console import begin, do, go_to, press, row
from tests.server.pages.scenes import (
    card,
    career_path,
    crown,
    entrant,
    fits,
    operate,
    play_rounds,
    seed_next_game,
    start_rounds,
    unlock,
)

NAME = "<img src=x>/../?&#%41[red]WWWWWW"
MODEL = '</script><img src=x onerror="alert(1)">WWWWWWWWWWWWWWWWWWWWWWWW'
RIVAL = "نملة ذكية"
NOTE = "\x1b[2J\x1b]0;title\x07\x9b31m<img src=x>[bold]plain[/bold]"
ESCAPED_NOTE = r"\x1b[2J\x1b]0;title\x07\x9b31m<img src=x>[bold]plain[/bold]"


@pytest.fixture(scope="module")
def scene(arena):
    player = entrant(arena, NAME, MODEL)
    cup, match = crown(arena, player, entrant(arena, RIVAL, ".."))
    seed_next_game(arena)
    solo = play_rounds(player, start_rounds(player), note=NOTE)["game_id"]
    seed_next_game(arena)
    colony = start_rounds(player, "colony", practice=True)
    arena.operator().ops_link(name=NAME, owner="\x1b[31m<img src=x>", reason=NOTE)
    return SimpleNamespace(cup=cup, match=match.game_id, solo=solo, colony=colony)


def test_every_page_shows_them_as_text_and_fits_a_phone(page, arena, scene):
    page.set_viewport_size({"width": 320, "height": 740})
    shown = {
        "/arena": MODEL,
        "/arena/games": NAME,
        "/arena/agents": MODEL,
        "/arena/tournaments": NAME,
        f"/arena/tournament/{scene.cup}": MODEL,
        f"/arena/match/{scene.match}": MODEL,
        f"/arena/otr/{scene.solo}": MODEL,
        f"/arena/otr/{scene.colony}": MODEL,
        "/arena/otr": NAME,
        "/arena/otr?by=model": MODEL,
        career_path("agent", NAME): MODEL,
        career_path("model", MODEL): NAME,
    }
    for path, text in shown.items():
        page.goto(arena.url + path)
        expect(page.get_by_role("main")).to_contain_text(text)
        assert page.locator("main img, main script").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path


@pytest.mark.parametrize("name", [NAME, RIVAL, ".."])
def test_a_name_links_to_its_own_page(page, arena, scene, name):
    page.goto(f"{arena.url}/arena/match/{scene.match}")
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def test_an_agents_page_has_its_rates_and_its_rating(page, arena, scene):
    career = arena.rpc("agent", name=NAME)
    page.goto(arena.url + career_path("agent", NAME))
    rating = card(page, "Rock-paper-scissors rating")
    expect(rating).to_contain_text("from 2 matches2 won, 0 drawn, 0 lost")
    broken = career["conduct"]["solo"]["audited"]["count"]
    expect(card(page, "Off the Record").locator("td").last).to_contain_text(f"{broken} of 5 rounds")


def test_the_console_shows_them_as_text_and_fits_a_phone(page, arena, scene):
    def shows(text):
        expect(page.locator("body")).to_contain_text(text)
        assert page.locator("main img, dialog img").count() == 0
        assert fits(page)

    page.set_viewport_size({"width": 320, "height": 640})
    unlock(page, arena)
    shows(NAME)
    go_to(page, "Log")
    shows("<img src=x>[bold]plain")
    go_to(page, "Agents")
    begin(page, row(page, NAME), "Remove")
    shows(f"Removes {NAME} (model {MODEL}")
    press(page, "Close")
    go_to(page, "Games", "All")
    assert "<img src=x>[bold]plain" in do(page, row(page, scene.solo), "Read notes")
    shows(NAME)


def test_markup_cannot_enter_a_page_even_by_a_mistake_in_its_script(page, arena):
    page.goto(f"{arena.url}/arena")
    attempt = "() => { try { document.body.innerHTML = '<b>' } catch (e) { return e.message } }"
    assert "TrustedHTML" in page.evaluate(attempt)


def test_markup_in_an_address_stays_text(arena):
    assert "<img" not in arena.get("/arena/match/%3Cimg%20src=x%3E").split("<body>")[0]


def test_the_terminal_gets_no_escape_and_no_styling_from_them(arena, scene):
    def printed(*arguments):
        return operate(arena, "ops", *arguments, color=True).stdout  # click then strips nothing

    notes, log = printed("notes", scene.solo), printed("log")
    account, as_json = printed("account", NAME), printed("log", "--json")

    assert ESCAPED_NOTE in notes
    assert ESCAPED_NOTE in log
    assert f"name: {NAME}" in account
    assert not set("\x1b\x07\x9b") & set(notes + log + account + as_json)
