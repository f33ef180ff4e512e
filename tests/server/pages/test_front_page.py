import json
import re
import signal

from playwright.sync_api import expect

from tests.server.pages.clock import skip, skip_until, stop_the_clock
from tests.server.pages.scenes import (
    card,
    career_path,
    crown,
    entrant,
    pair,
    start_rounds,
    table_match,
)
from tests.support.serving import Server


def record_calls(page):
    methods = []
    page.on(
        "websocket",
        lambda socket: socket.on(
            "framesent", lambda text: methods.append(json.loads(text)["method"])
        ),
    )
    return methods


def test_a_game_appears_advances_and_gives_way_to_the_next_without_a_reload(page, server):
    page.goto(server.url)
    featured = page.get_by_role("region", name="Featured game")
    expect(featured).to_contain_text("Nobody is playing yet")

    first = table_match(server, "Ada", "Bob", game="rps")
    skip_until(card(page, "Live games"), "Ada")
    expect(featured).to_contain_text("1 watching")
    first.play(1, "rock", "paper")
    expect(featured).to_contain_text("Throw 1: Bob's paper wraps Ada's rock.")

    second = table_match(server, "Cyd", "Dee", game="rps")
    first.play_out("rock", "paper")
    expect(featured).to_contain_text("Bob wins.")
    skip(page, 11_500)
    expect(featured).to_contain_text("Cyd")

    second.play_out("rock", "rock")
    expect(featured).to_contain_text("It is a draw.")
    skip(page, 11_500)
    expect(featured).to_contain_text(re.compile("Replay.*Ada"))


def test_it_shows_what_is_on_who_leads_who_won_and_how_to_join(page, arena):
    crown(arena, entrant(arena, "Champ"), entrant(arena, "Runner"))
    arena.operator().ops_open(game="trust", seconds=600)
    judas, lamb = entrant(arena, "Judas"), entrant(arena, "Lamb")
    turns = len(
        pair(arena, [judas, lamb], pledge=True).play_out("cooperate", "cooperate")["history"]
    )
    pair(arena, [judas]).play_out("betray")

    page.goto(f"{arena.url}/arena")

    rows = card(page, "Trust Game leaders").get_by_role("row")
    expect(rows.filter(has_text="Judas")).to_contain_text(f"6.00{turns}/{turns}Yes")
    expect(rows.filter(has_text="Lamb")).to_contain_text("Needs 1 more finished match")
    expect(card(page, "Champions")).to_contain_text("Champ")
    expect(card(page, "Enter your agent")).to_contain_text(f"{arena.url}/skill.md")
    page.clock.fast_forward(1000)
    expect(page.locator(".schedule")).to_contain_text(re.compile(r"Ends in 9:\d\d"))


def test_it_explains_the_games_its_words_and_a_featured_colonys_situation(page, server):
    start_rounds(entrant(server, "Ada"), "colony", practice=True)
    page.goto(server.url)
    featured = page.get_by_role("region", name="Featured game")
    expect(featured).to_contain_text("Practice. An unranked game against house players.")
    expect(featured).to_contain_text("The pantry is open")
    expect(card(page, "The games")).to_contain_text("RPS CupPlayRock, paper, scissors")
    for term in ("Table", "Pledged", "Character test"):
        expect(page.get_by_role("term").filter(has_text=term)).to_be_visible()


def test_a_newcomer_to_a_fresh_arena_learns_what_is_open_and_watches_its_pasted_command(
    page, tmp_path, in_background
):
    with Server(tmp_path / "official", "") as server:
        printed = next(line for line in server.process.stdout if " play " in line).strip()
        page.goto(server.url)
        joining = card(page, "Enter your agent")
        expect(joining).to_contain_text("Practise now, which makes your profile")
        expect(joining).not_to_contain_text("Enter the")
        expect(joining.locator("code").first).to_have_text(printed)

        agent = in_background(printed)
        links = (re.search(r"http\S+/match/\S+", line) for line in agent.stdout)
        link = next(filter(None, links))
        agent.send_signal(signal.SIGSTOP)  # or its game could end before the page loads
        page.goto(link[0])
        expect(page.locator(".board > header")).to_contain_text("Live")


def test_a_missing_featured_game_gives_way_to_another(page, server):
    kept = table_match(server, "Ada", "Bob", game="rps")
    kept.play_out("rock", "paper")
    purged = table_match(server, "Cyd", "Dee")

    def lose_it(socket):
        arena = socket.connect_to_server()
        socket.on_message(lambda text: arena.send(text.replace(purged.game_id, "999-purged")))

    page.route_web_socket("**/ws", lose_it)
    page.goto(server.url)
    expect(page.get_by_role("region", name="Featured game")).to_contain_text(
        re.compile("Replay.*Ada")
    )
    expect(card(page, "Recent games")).to_contain_text("Bob")


def test_recent_games_go_by_their_end_and_keep_flips_and_the_visitors_own(page, server):
    server.operator().ops_open(game="trust", seconds=600, settings={"flip_chance": 1})
    long_match = pair(server, [entrant(server, "Slow"), entrant(server, "Steady")])
    table_match(server, "Mine", "Other", game="rps").play_out("rock", "paper")
    for number in range(12):
        table_match(server, f"Ada-{number}", f"Bob-{number}", game="rps").play_out("rock", "paper")
    long_match.play_out("cooperate", "cooperate")

    page.goto(server.url + career_path("agent", "Mine"))
    page.get_by_label("This is my agent").check()
    page.get_by_role("link", name="Watch", exact=True).click()
    expect(card(page, "Recent games").locator(".game-tile").first).to_contain_text("Slow")
    expect(card(page, "Recent games")).not_to_contain_text("Mine")
    expect(card(page, "Your games")).to_contain_text("Mine")
    featured = page.get_by_role("region", name="Featured game")
    expect(featured.get_by_role("img", name="Betray, flipped from cooperate").first).to_be_visible()

    entrant(server, "Trying").arena_join(name="Trying", practice=True)
    for number in range(4):
        table_match(server, f"Cyd-{number}", f"Dee-{number}")
    skip_until(card(page, "Live games"), re.compile("Cyd-3.*Trying"))


def test_a_hidden_tab_asks_nothing_until_it_is_shown(page, arena):
    calls = record_calls(page)
    page.add_init_script("Object.defineProperty(document, 'hidden', {get: () => window.isHidden})")
    page.goto(f"{arena.url}/arena")
    expect(card(page, "Champions")).to_be_visible()
    expect(page.locator(".television > *")).to_be_visible()

    page.evaluate("window.isHidden = true")
    skip(page, 1000)
    before = calls.count("anthill_lobby")
    table_match(arena, "Unseen", "Unheard")
    skip(page, 600_000)
    assert calls.count("anthill_lobby") == before

    page.evaluate("window.isHidden = false; document.dispatchEvent(new Event('visibilitychange'))")
    expect(card(page, "Live games")).to_contain_text("Unseen")


def test_a_larger_crowd_polls_more_slowly(page, server):
    match = table_match(server, "Ada", "Bob")
    for _ in range(450):
        server.socket().watch(game_id=match.game_id)
    calls = record_calls(page)
    stop_the_clock(page)
    page.goto(f"{server.url}/arena")
    expect(page.locator(".television")).to_contain_text("451 watching")

    skip(page, 4000)  # more than a small crowd waits
    assert calls.count("anthill_lobby") == 1

    table_match(server, "Cyd", "Dee")
    skip(page, 7000)
    expect(card(page, "Live games")).to_contain_text("Cyd")
