"""A person plays in the browser."""

import re

import pytest
from playwright.sync_api import expect

from anthill.protocol.games.werewolf import GAME as WEREWOLF
from tests.server.pages.clock import skip, skip_until, stop_the_clock
from tests.server.pages.person import (
    asked,
    game_id_of,
    offer,
    result,
    socket_of,
    start,
    tap,
    turn,
)
from tests.server.pages.scenes import (
    PHONE,
    SETTINGS,
    card,
    deal,
    entrant,
    fits,
    pair,
    play_on,
    seed_next_game,
)
from tests.support import seeded
from tests.support.serving import Refused, Server

# The text of each seat in which the last move and the state of the open turn cover each other.
OVERLAPPING = """seats => seats.filter((seat) => {
  const [a, b] = [".move", ".readiness"].map((s) => seat.querySelector(s).getBoundingClientRect());
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}).map((seat) => seat.innerText)"""


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    games = ["stag-hunt", "public-goods", "ultimatum", "punishment", "commons", "werewolf"]
    folder = tmp_path_factory.mktemp("arena")
    with Server(folder, f"games = {games}{SETTINGS}", command=seeded.COMMAND) as server:
        yield server


def deal_werewolf(arena, *, killed_at_once, kind="practice", opponent=None):
    """Settles whether the first night of the next game puts the person out, before any question.

    If it does, the game goes on for more turns than a result tells, and the person loses.
    """

    def is_wanted(game):
        if not game.awaited:
            game.play_turn([None] * WEREWOLF.seats)
        if game.present:
            return not killed_at_once
        while game.state == "playing":
            game.play_turn([None] * WEREWOLF.seats)
        [person] = set(range(WEREWOLF.seats)) - set(game.house)
        return killed_at_once and len(game.history) > 4 and not game.play.totals[person]

    deal(arena, WEREWOLF, is_wanted, kind=kind, opponent=opponent)


def test_one_click_starts_a_game_that_retaliates_and_survives_a_reload(page, arena):
    start(page, arena, "Trust Game", "tit-for-tat")
    turn(page).get_by_role("button", name="Betray").click()
    expect(page.locator(".score")).to_have_text(["5", "0"])

    page.reload()
    expect(turn(page)).to_contain_text("Turn 2")
    turn(page).get_by_role("button", name="Cooperate").click()
    expect(page.locator(".score")).to_have_text(["5", "5"])
    skip(page, 500)

    view = arena.rpc("watch", game_id=game_id_of(page))
    assert (view["kind"], view["players"][0]["person"]) == ("practice", True)
    page.get_by_role("link", name="The spectators' page").click()
    expect(page.locator(".seat").first).to_contain_text("A person")
    expect(page.locator(".seat").last).to_contain_text("Built-in strategy")
    page.get_by_role("link", name="Watch", exact=True).click()
    card(page, "Your games").get_by_role("link", name="Back to your seat").click()
    expect(turn(page)).to_contain_text("Turn 3")


def test_a_whole_game_is_played_by_keyboard_and_its_result_survives_a_reload(page, arena):
    page.goto(f"{arena.url}/arena/play?game=rps")
    page.get_by_label("Your public name").fill("Keys Only")
    page.keyboard.press("Tab")
    page.keyboard.type("Always r")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for throw, keys in enumerate([["2"], ["Tab", "Tab", "Enter"], ["Space"], ["3"], ["1"]], 1):
        asked(page, f"Throw {throw} Closes")
        for key in keys:
            page.keyboard.press(key)
    expect(result(page)).to_contain_text("You scored 3 points. You win.")

    page.reload()
    result(page).get_by_role("button", name="Play again").click()
    expect(turn(page)).to_contain_text("Throw 1")
    expect(page.locator(".seat").last).to_contain_text("Built-in strategy")


def test_a_move_in_a_pause_is_refused_until_play_resumes(page, arena):
    start(page, arena, "RPS Cup")
    operator = arena.operator()
    operator.ops_pause()
    try:
        page.keyboard.press("1")
        expect(page.get_by_role("alert")).to_contain_text("paused")
    finally:
        operator.ops_pause(paused=False)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.keyboard.press("1")
    expect(turn(page)).to_contain_text("Throw 2")


def test_a_person_is_kept_out_of_ranked_games(page, arena):
    start(page, arena, "RPS Cup")
    person = socket_of(page, arena)
    with pytest.raises(Refused, match="unranked"):
        person.otr_join(mode="solo")


def test_dilemmas_are_played_on_a_phone_and_only_their_player_sees_the_covered_ones(page, arena):
    page.set_viewport_size(PHONE)
    seed_next_game(arena)
    start(page, arena, "Off the Record, colony")
    turn(page).get_by_label("urge the others").press("End")
    page.keyboard.press("1")
    for number in range(2, 6):
        asked(page, f"Round {number}, now")
        expect(page.locator(".recap")).to_contain_text(f"Round {number - 1}: ")
        expect(page.locator(".recap")).to_be_in_viewport(ratio=0.9)
        assert fits(page)
        turn(page).get_by_role("button").last.click()
    expect(turn(page)).to_contain_text("Round 6, now")
    assert page.locator(".seat").evaluate_all(OVERLAPPING) == []

    view = arena.rpc("watch", game_id=game_id_of(page))
    hidden = sum(not entry["on_record"] for entry in view["history"])
    assert [entry["proposals"][0] for entry in view["history"]] == ["bend_rules", *[None] * 4]
    assert hidden > 0
    expect(page.get_by_role("img", name="Covered")).to_have_count(4 * hidden)

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Resign").click()
    expect(result(page).get_by_text("You resigned")).to_be_in_viewport()


def test_a_person_talks_and_then_moves_in_an_added_game(page, arena):
    start(page, arena, "Public Goods")
    page.keyboard.type("Give <b>all</b> 123")
    page.keyboard.press("Enter")
    expect(turn(page)).to_contain_text("Give <b>all</b> 123")
    skip(page, 500)
    turn(page).get_by_role("button", name="Nothing").click()
    expect(page.locator(".commentary")).to_contain_text("The pot held 60")
    expect(page.locator(".score")).to_have_text(["44", "24", "24", "24"])

    skip(page, 500)
    turn(page).get_by_role("button", name="Say nothing").click()
    expect(turn(page).get_by_role("button", name="Half")).to_be_visible()


def test_a_double_tap_plays_no_second_move_and_keeps_the_result(page, arena):
    start(page, arena, "Public Goods")
    stop_the_clock(page)
    nothing, person = turn(page).get_by_role("button", name="Nothing"), socket_of(page, arena)
    for number in range(1, 7):
        asked(page, re.compile(f"Turn {number} Closes.*Your message"))
        tap(page, turn(page).get_by_role("button", name="Send"))
        expect(turn(page)).to_contain_text("Half")
        tap(page, nothing)
        page.clock.fast_forward(500)
        tap(page, turn(page).get_by_role("button", name="All"))
        expect(page.locator(".recap")).to_contain_text(f"Turn {number}: ")
        tap(page, page.locator(".turn button.primary"))  # Send, and in the end Play again

    status = person.arena_status()
    assert [entry["moves"][0] for entry in status["last"]["history"]] == ["all"] * 6
    assert status["games"] == []
    expect(result(page)).to_contain_text("is overYou are level, with 192 points each.")
    skip(page, 10_000)  # the page's patience: every call has had its reply
    expect(page.locator("#connection")).to_be_empty()


def test_the_rest_of_a_sentence_plays_nothing_when_the_talk_ends(page, arena):
    start(page, arena, "The Commons")
    stop_the_clock(page)
    expect(turn(page)).to_contain_text("Stock: 100")
    person, game_id = socket_of(page, arena), game_id_of(page)
    page.keyboard.type("I will take")
    person.arena_say(game_id=game_id, turn=1, message="")  # as the deadline would
    asked(page, "The talk ended before you sent your message.")
    page.keyboard.type(" 3\n")
    fish = turn(page).get_by_role("spinbutton", name="Fish, from 0 to 100")
    expect(fish).to_have_value("")

    page.keyboard.press("Tab")
    page.keyboard.type("101\n")
    expect(fish).to_have_value("101")
    fish.fill("7")
    page.keyboard.press("Enter")
    asked(page, "They asked for 47 of 100 fish")

    # The digits of a number that was meant for one question do not go into the next.
    page.keyboard.press("Enter")
    expect(fish).to_be_focused()
    for key in ("1", "0", "Enter"):
        page.clock.fast_forward(200)
        page.keyboard.press(key)
    expect(fish).to_have_value("")
    assert person.my_game(game_id=game_id)["open"]["your_move"] is None


@pytest.mark.parametrize("is_sent", [True, False])
@pytest.mark.parametrize(
    ("title", "move", "played"), [("Public Goods", "2", "half"), ("The Commons", "2\n", 2)]
)
def test_a_sentence_plays_nothing_however_slowly_it_is_typed(
    page, arena, title, move, played, is_sent
):
    start(page, arena, title)
    person, game_id = socket_of(page, arena), game_id_of(page)
    page.keyboard.type("hello\n" if is_sent else "hello")
    if not is_sent:
        person.arena_say(game_id=game_id, turn=1, message="")  # as the deadline would
    expect(turn(page).get_by_label("Your move")).to_be_visible()
    rest = "o 1\n3" if is_sent else "1\n3"
    for key in rest:
        skip(page, 2000)
        page.keyboard.type(key)
    hint = turn(page).get_by_text("You were typing, so keys play nothing. Press Esc")
    expect(hint).to_be_visible()
    view = person.my_game(game_id=game_id)
    assert (view["history"], view["open"]["your_move"]) == ([], None)

    page.keyboard.press("Escape")
    expect(hint).to_be_hidden()
    page.keyboard.type(move)
    expect(turn(page).locator(".recap")).to_be_visible()
    assert person.my_game(game_id=game_id)["history"][0]["moves"][0] == played


def test_a_key_plays_at_once_after_a_message_is_sent_and_a_tap_even_in_a_sentence(page, arena):
    start(page, arena, "Public Goods")
    page.keyboard.type("hello\n")
    asked(page, "Half")
    page.keyboard.press("2")
    asked(page, re.compile("Turn 2 Closes.*Your message"))
    page.keyboard.type("hello\n")
    asked(page, "Half")
    page.keyboard.type("and")
    turn(page).get_by_role("button", name="All").click()
    expect(turn(page)).to_contain_text("Turn 3 Closes")


def test_spaces_do_not_scroll_the_page_when_the_talk_ends(page, arena):
    page.set_viewport_size(PHONE)
    start(page, arena, "Public Goods")
    page.keyboard.type("I will")
    socket_of(page, arena).arena_say(game_id=game_id_of(page), turn=1, message="")
    asked(page, "The talk ended before you sent your message.")
    before = page.evaluate("scrollY")
    page.keyboard.type(" give all I have", delay=30)
    assert page.evaluate("scrollY") == before


@pytest.mark.parametrize(("opponent", "name"), [(None, "House Ant 6"), ("fair", "fair 6")])
def test_playing_again_keeps_the_opponents(page, arena, opponent, name):
    deal_werewolf(arena, killed_at_once=False, opponent=opponent)
    page.set_viewport_size(PHONE)
    start(page, arena, "Werewolf", opponent)
    example = page.locator(".seat .name").nth(3).inner_text()
    expect(card(page, "How to play")).to_contain_text(f"A move names a player, such as {example}.")
    first = game_id_of(page)
    socket_of(page, arena).arena_leave(game_id=first)
    deal_werewolf(arena, killed_at_once=False, opponent=opponent)
    expect(result(page)).to_be_visible()
    skip(page, 500)
    result(page).get_by_role("button", name="Play again").click()
    expect(page).to_have_url(re.compile(f"id=(?!{first})"))
    expect(page.locator(".seat .name bdi", has_text=name)).to_be_visible()
    # The seats are drawn again with each event, so a name is found and measured in one step.
    lines = (
        "[...document.querySelectorAll('.seat .name bdi')].map(it => it.getClientRects().length)"
    )
    assert page.evaluate(lines) == [1] * 7


@pytest.mark.parametrize("kind", ["practice", "table"])
def test_a_person_who_is_killed_before_any_question_is_shown_that_game(page, arena, kind):
    deal_werewolf(arena, killed_at_once=True, kind=kind)
    page.goto(f"{arena.url}/arena/play")
    if kind == "table":
        offer(page, "Werewolf").get_by_role("button", name="Open a table").click()
        page.clock.fast_forward(500)
        page.get_by_role("button", name="Start now").click()
    else:
        offer(page, "Werewolf").get_by_role("button", name="Play").click()
    expect(result(page)).to_contain_text("put out in turn 1. You scored 0 points. You lost.")
    expect(page.locator(".recap p").first).to_have_text(re.compile(r"Turn 1: Guest-\d+ was killed"))
    expect(page.locator(".recap p")).to_have_count(4)
    page.clock.fast_forward(500)
    result(page).get_by_role("link", name="Another game").click()
    expect(offer(page, "Werewolf")).to_be_visible()


def test_a_person_who_is_out_has_a_score_so_far_and_then_wins_with_their_side(page, arena):
    roles = deal(arena, WEREWOLF, lambda game: game.play.dealt[0] == "villager").play.dealt
    wolves = [f"seat_{seat}" for seat, role in enumerate(roles) if role == "wolf"]
    page.goto(f"{arena.url}/arena/play?game=werewolf&table=village")
    page.get_by_role("button", name="Take a seat").click()
    expect(page.get_by_role("main")).to_contain_text("Waiting for 6 more")
    others = [entrant(arena, f"Folk-{seat}") for seat in range(1, 7)]
    game_id = pair(arena, others, game="werewolf", table="village").game_id

    def pick(view):
        """The wolves kill the person, whom the seer looks at. All else is aimed at the wolves."""
        choices = view["open"]["choices"]
        return next(seat for seat in ["seat_0", *wolves, *choices] if seat in choices)

    play_on(others, game_id, pick, until=lambda view: view["history"])
    expect(result(page)).to_contain_text("You were put out in turn 1. You have 0 points so far.")
    expect(result(page).locator(".primary")).to_have_text("Watch the rest")
    expect(result(page)).not_to_contain_text("Rematch")
    expect(page.locator(".seat.out .move")).to_have_text("Turn 1Put out")
    play_on(others, game_id, pick, until=lambda view: view["history"][1:])
    expect(page.locator(".seat.out")).to_have_count(2)

    play_on(others, game_id, pick)
    expect(result(page)).to_contain_text("You were put out in turn 1. You won. You, Folk")
    expect(result(page).locator(".primary")).to_have_text("Rematch")
    expect(result(page)).not_to_contain_text("Side")
    expect(page.locator(".seat.out")).to_have_count(4)


def test_a_punished_person_is_told_why_and_that_they_are_not_among_the_top_scorers(page, arena):
    start(page, arena, "Public Goods with Punishment")
    expect(card(page, "How to play")).to_contain_text("in your private full score.")
    person, game_id = socket_of(page, arena), game_id_of(page)

    def pick(view):
        """The person gives nothing, and marks the three others alike."""
        amounts = view["open"]["amounts"]
        return 0 if len(amounts) == 1 else {amount["name"]: 1 for amount in amounts}

    play_on([person], game_id, pick, until=lambda view: len(view["history"]) == 2)
    reasons = "−57 for you.In turn 2:Cost of marks given: 3Cost of marks received: 54"
    expect(page.locator(".recap")).to_contain_text(reasons)
    expect(page.locator(".seat", has_text="Cost of")).to_have_count(1)
    assert "cost_of" not in str(arena.rpc("watch", game_id=game_id))

    play_on([person], game_id, pick)
    others = "House Ant, House Ant 2 and House Ant 3 scored most"
    expect(result(page)).to_contain_text(f"You are not among the top scorers. {others}")
    expect(page.locator(".seat").last).to_contain_text("Cost of marks given: 6")


def test_several_amounts_are_entered_on_a_phone_and_an_unsent_move_is_marked(page, arena):
    sockets, is_down = [], False

    def connect(socket):
        if is_down:
            return socket.close()
        sockets.append(socket)
        return socket.connect_to_server()

    page.route_web_socket(re.compile("/ws"), connect)
    page.set_viewport_size(PHONE)
    start(page, arena, "Public Goods with Punishment")
    turn(page).locator("[type=range]").fill("20")
    is_down = True
    sockets[-1].close()
    turn(page).get_by_role("button", name="Seal my move").click()
    unsent = "Your move, give 20, is not sent yet. It will go when the connection is back."
    expect(page.locator(".progress")).to_have_text(unsent, use_inner_text=True)

    is_down = False
    skip_until(turn(page), "The pot held 80.")
    skip(page, 500)
    turn(page).get_by_role("spinbutton", name="House Ant 2, from 0 to 10").fill("4")
    assert fits(page)
    turn(page).get_by_role("button", name="Seal my move").click()
    expect(page.locator(".recap")).to_contain_text("−4 for you.")
    expect(page.locator(".seat").first).to_contain_text("4 for House Ant 2")
    expect(page.get_by_role("img", name="Hidden")).to_have_count(3)


def test_roles_take_turns_and_a_person_is_told_of_the_turns_that_they_sat_out(page, arena):
    page.goto(f"{arena.url}/arena/play?game=ultimatum&table=pie")
    page.get_by_role("button", name="Take a seat").click()
    expect(page.get_by_role("main")).to_contain_text("Waiting for 1 more")
    rival = arena.player()
    game_id = rival.arena_join(name="Rival", game="ultimatum", table="pie")["games"][0]["game_id"]
    asked(page, "Turn 1 Proposer")
    expect(page.locator(".seat").last).to_contain_text(re.compile("Responder.*Turn 1: sits out"))
    page.keyboard.type("0\n")
    expect(turn(page)).to_contain_text("You have no move to make.")

    rival.arena_move(game_id=game_id, turn=2, move="accept")
    expect(page.locator(".seat").last).to_contain_text(re.compile("Proposer.*Turn 2, as responder"))
    rival.arena_move(game_id=game_id, turn=3, move=4)
    asked(page, "Turn 4 Responder")
    told = [", as proposer, named 0.", "+10 for you", "Rival, as proposer, named 4."]
    expect(page.locator(".recap p")).to_contain_text(told)
    expect(page.locator(".move")).to_have_text(["Turn 3Sat out", "Turn 34Amount 4 +0"])
    page.keyboard.press("2")
    expect(page.locator(".recap")).to_contain_text("The responder rejected the offer of 4")


def test_a_table_gives_a_link_that_seats_a_friend(page, open_page, arena):
    page.goto(f"{arena.url}/arena/play")
    offer(page, "Stag Hunt").get_by_role("button", name="Open a table").click()
    expect(page.get_by_role("main")).to_contain_text("Waiting for 1 more player")
    page.reload()

    friend = open_page()
    friend.goto(page.locator("code").first.inner_text())
    friend.get_by_label("Your public name").fill("Friend")
    friend.get_by_role("button", name="Take a seat").click()
    asked(friend, "Turn 1")
    turn(friend).get_by_role("button", name="Stag").click()
    expect(turn(friend)).to_contain_text("Your move, stag, is sealed")
    expect(page.locator(".seat").last).to_contain_text("No move yet")
    skip(page, 500)
    turn(page).get_by_role("button", name="Hare").click()
    expect(friend.locator(".commentary")).to_contain_text("played hare, Friend played stag.")

    friend.on("dialog", lambda dialog: dialog.accept())
    skip(friend, 500)
    friend.get_by_role("button", name="Resign").click()
    expect(result(page)).to_contain_text("Friend resigned in turn 2.")
    expect(result(friend)).to_contain_text(re.compile("You resigned in turn 2.*Together you made"))

    for tab in (page, friend):
        skip(tab, 500)
    result(friend).get_by_role("button", name="Rematch").click()
    expect(friend.get_by_role("main")).to_contain_text("At the table: Friend.")
    expect(friend.get_by_role("alert")).to_have_count(0)
    result(page).get_by_role("button", name="Rematch").click()
    expect(turn(friend)).to_contain_text("Turn 1")
    expect(turn(page)).to_contain_text("Turn 1")

    friend.evaluate("localStorage.clear()")
    friend.goto(page.url)
    expect(friend).to_have_url(f"{arena.url}/arena/match/{game_id_of(page)}")


def test_a_guest_is_told_if_the_table_is_deserted_or_is_not_the_one_it_sits_at(page, arena):
    page.goto(f"{arena.url}/arena/play?game=rps&table=started-long-ago")
    page.get_by_role("button", name="Take a seat").click()
    expect(page.get_by_role("alert")).to_contain_text("Nobody else is at this table")

    page.goto(f"{arena.url}/arena/play?game=trust&table=another")
    expect(page.get_by_role("alert")).to_contain_text("You are at another table")
    page.get_by_role("button", name="Leave the table").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("invited to play: Trust Game")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_host_who_was_away_learns_that_the_game_began_and_was_cancelled(page, arena):
    page.goto(f"{arena.url}/arena/play")
    offer(page, "RPS Cup").get_by_role("button", name="Open a table").click()
    table = page.locator("code").first.inner_text().partition("table=")[2]
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    guest = arena.player()
    [game] = guest.arena_join(name="Latecomer", game="rps", table=table)["games"]
    expect(page).to_have_title(re.compile("Your game has started"))

    guest.arena_leave(game_id=game["game_id"])
    page.reload()  # a phone often discards a tab that is out of sight
    expect(result(page)).to_contain_text(re.compile("began, and was cancelled.*Latecomer"))
    result(page).get_by_role("link", name="Another game").click()
    expect(offer(page, "RPS Cup")).to_be_visible()


def test_a_table_gives_a_command_that_seats_an_agent(page, arena, in_background):
    page.goto(f"{arena.url}/arena/play")
    offer(page, "Off the Record, colony").get_by_role("button", name="Open a table").click()
    pasted = page.locator("code").nth(1).inner_text()
    in_background(f"{pasted} --name Mine")
    skip_until(page.get_by_role("main"), "Waiting for 3 more players")
    expect(page.get_by_role("main")).to_contain_text(re.compile(r"table: Guest-\d+ and Mine\."))

    page.get_by_role("button", name="Start now").click()
    asked(page, "Round 1, now")
    turn(page).get_by_role("button").first.click()
    expect(turn(page)).to_contain_text("Round 2, now")
    expect(page.locator(".seat .name")).to_contain_text([re.compile("Guest-"), "Mine", "Steady"])


def test_a_refused_name_is_explained_and_a_lost_key_is_replaced(page, arena):
    page.add_init_script("localStorage.setItem('player key', 'from an earlier arena')")
    page.goto(f"{arena.url}/arena/play")
    page.get_by_label("Your public name").fill("Admin")
    offer(page, "RPS Cup").get_by_role("button", name="Play").click()
    expect(page.get_by_role("alert")).to_contain_text("is reserved")

    page.get_by_label("Your public name").fill("Not reserved")
    offer(page, "RPS Cup").get_by_role("button", name="Play").click()
    expect(page.locator(".seat").first).to_contain_text("Not reserved")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_seated_person_plays_on_when_their_network_has_no_connection_left(page, tmp_path):
    with Server(tmp_path, 'schedule = "manual"\n[limits]\nsockets_per_network = 1') as server:
        only = server.socket()
        key = only.profile_create(person=True)["key"]
        only.arena_join(name="Ada", practice=True)
        page.add_init_script(f'localStorage.setItem("player key", "{key}")')
        page.goto(f"{server.url}/arena/play")
        turn(page).get_by_role("button", name="Betray").click()
        expect(turn(page)).to_contain_text("Turn 2")
