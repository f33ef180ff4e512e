"""The console's key, its header, and its lists of games and agents."""

import re
import signal

from playwright.sync_api import expect

from tests.server.pages.clock import skip_until
from tests.server.pages.console import begin, do, go_to, press, row, search, submit
from tests.server.pages.scenes import (
    card,
    career_path,
    command,
    crown,
    entrant,
    pair,
    play_rounds,
    start_rounds,
    table_match,
    unlock,
)


def test_a_players_key_does_not_unlock_it(page, arena):
    page.goto(f"{arena.url}/ops")
    page.get_by_label("Operator's key").fill(arena.player().key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not this arena's operator key.")
    expect(page.get_by_role("searchbox")).to_have_count(0)


def test_it_stays_open_over_a_reload_until_it_is_locked(page, arena):
    unlock(page, arena)
    page.reload()
    page.get_by_role("button", name="Lock", exact=True).click()
    expect(page.get_by_label("Operator's key")).to_be_visible()
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0


def test_a_stuck_match_is_found_among_many_and_voided_only_once_confirmed(page, server):
    match = table_match(server, "Ada", "Bob")
    match.move(0, 1, "cooperate")
    for number in range(21):
        server.player().arena_join(name=f"Player {number + 200}", practice=True)
    unlock(page, server)
    go_to(page, "Games")
    rows = page.locator("li.row")
    facts = r"Table · started \d+ s ago.*Turn 1 has waited \d+ s for Bob · .* to its deadline"
    expect(rows.first).to_contain_text(re.compile(facts))
    press(page, "Next page")
    expect(rows).to_have_count(2)
    press(page, "Previous page")
    expect(rows).to_have_count(20)

    search(page, match.url)
    expect(rows).to_have_count(1)
    page.reload()
    expect(rows).to_have_count(1)
    dialog = begin(page, rows, "Void")
    expect(dialog).to_contain_text(f"Voids the running game {match.game_id} of Ada and Bob")
    page.keyboard.press("Enter")  # the focus is on Close
    expect(dialog).to_have_count(0)
    assert server.rpc("watch", game_id=match.game_id)["state"] == "playing"
    assert "Voided" in do(page, rows, "Void")
    assert server.rpc("watch", game_id=match.game_id)["state"] == "voided"
    expect(rows).to_contain_text("Voided")  # its link still finds it

    search(page, "Bob")
    page.get_by_role("link", name="Search all games").click()
    expect(rows).to_contain_text(match.game_id)
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("Bob")
    expect(rows).to_have_count(0)


def test_a_flagged_match_that_was_voided_meanwhile_is_refused_with_the_reason(page, arena):
    arena.operator().ops_open(game="rps", seconds=600)
    match = pair(arena, [entrant(arena, "Twin"), entrant(arena, "Other twin")], game="rps")
    unlock(page, arena)
    go_to(page, "Games", "Flagged")
    dialog = begin(page, row(page, "Twin, Other twin"), "Void", {"Reason (optional)": "a story"})
    expect(dialog).to_contain_text("This cannot be undone")
    arena.operator().ops_void(game_id=match.game_id)
    submit(dialog)
    expect(dialog.get_by_role("alert")).to_contain_text("is voided already")
    expect(dialog.get_by_label("Reason")).to_have_value("a story")


def test_each_action_on_an_agent_is_on_its_row(page, server):
    crown(server, entrant(server, "Ali", "m-1"), entrant(server, "Alice"))
    unlock(page, server)
    go_to(page, "Agents")
    search(page, "m-1")
    ali = page.locator("li.row")
    expect(ali).to_have_count(1)

    assert "Suspended Ali" in do(page, ali, "Suspend", {"Reason (optional)": "feeds wins"})
    assert "Lifted" in do(page, ali, "Lift suspension")
    assert "as staff" in do(page, ali, "Mark staff")
    assert "owner acme" in do(page, ali, "Owner", {"Owner": "Acme"})
    dialog = begin(page, ali, "Spend", {"Dollars": "lots"})
    expect(dialog.get_by_role("alert")).to_contain_text("Dollars: expected dollars")
    press(dialog, "Close")
    assert "leaves $0.15" in do(page, ali, "Spend", {"Dollars": "0.1"})
    expect(ali).to_contain_text(re.compile(r"Staff.*owner acme · \$0.15 credit"))
    expect(begin(page, ali, "Credit")).to_contain_text(re.compile(r"−\$0.10.*Prize.*\$0.25"))
    press(page, "Close")

    def name_behind(result):
        key = max(result.split(), key=len)
        return server.socket(key).arena_status()["name"]

    assert name_behind(do(page, ali, "New key")) == "Ali"
    team = do(page, page, "Make a team agent", {"Name": "AnthillTeam-Zed"})
    assert name_behind(team) == "AnthillTeam-Zed"
    go_to(page, "Log")
    expect(row(page, "Suspended Ali")).to_contain_text("Reason: feeds wins")


def test_pause_and_resume_each_have_their_own_words(page, arena):
    unlock(page, arena)
    assert do(page, page, "Pause").startswith("Pause play")
    expect(page.locator(".toolbar")).to_contain_text("Paused")
    assert do(page, page, "Resume").startswith("Resume play")
    assert not arena.rpc("lobby")["paused"]
    go_to(page, "Log")
    expect(row(page, "Resumed play").get_by_role("heading")).to_have_text("Resume")


def test_an_action_confirmed_while_the_server_is_down_does_not_run_when_it_returns(page, server):
    match = table_match(server, "Ada", "Bob")
    unlock(page, server)
    go_to(page, "Games")
    dialog = begin(page, row(page, "Ada"), "Void")
    expect(dialog).to_contain_text("This cannot be undone")
    state = page.locator(".toolbar .badge")

    def confirm_during_outage():
        submit(dialog)
        page.clock.run_for(7000)
        expect(dialog.get_by_role("alert")).to_contain_text("Nothing was sent")
        expect(state).to_have_text("Down")

    server.process.send_signal(signal.SIGSTOP)
    confirm_during_outage()
    server.process.send_signal(signal.SIGCONT)
    skip_until(state, "Serving")
    server.kill()
    confirm_during_outage()
    server.start()
    skip_until(state, "Serving")

    assert server.rpc("watch", game_id=match.game_id)["state"] == "playing"
    submit(dialog)
    expect(dialog).to_contain_text("Voided")
    press(dialog, "Close")

    server.kill()
    go_to(page, "Agents")
    skip_until(state, "Down")
    server.start()
    skip_until(row(page, "Ada"), "Ada")


def test_trying_again_after_a_lost_reply_does_not_act_twice(page, arena):
    opened = arena.operator().ops_open(game="trust", seconds=600)["tournament_id"]
    unlock(page, arena)

    def lose_the_reply(route):
        if "ops_extend" not in route.request.post_data:
            return route.continue_()
        route.fetch()
        route.abort()

    dialog = begin(page, row(page, opened), "Extend")
    page.route("**/rpc", lose_the_reply)
    submit(dialog)
    expect(dialog.get_by_role("alert")).to_contain_text("may have been done")
    page.unroute_all(behavior="wait")
    submit(dialog)
    expect(dialog).to_contain_text(f"Extended {opened} by 10 minutes")
    assert str(arena.operator().ops_log()["actions"]).count(f"Extended {opened}") == 1


def test_its_figures_move_but_no_sealed_move_or_audit_reaches_it(page, server):
    received = []

    def keep(route):
        response = route.fetch()
        received.append(response.text())
        route.fulfill(response=response)

    unlock(page, server)
    go_to(page, "Server")
    expect(card(page, "Live games").locator("strong")).to_have_text("0")
    page.route("**/rpc", keep)
    table_match(server, "Ada", "Bob", game="rps").move(0, 1, "scissors")
    table_match(server, "Cyd", "Dee").move(0, 1, "betray")
    player = entrant(server, "Eve")
    play_rounds(player, start_rounds(player), 6, note="my secret")
    for number in range(12):
        server.player().arena_join(name=f"Player {number + 200}", table=f"alone-{number}")

    skip_until(card(page, "Waiting").locator("strong"), re.compile("^12$"))
    expect(card(page, "Live games").locator("strong")).to_have_text("3")
    go_to(page, "Games")
    expect(row(page, "Eve")).to_contain_text("Turn 7")
    go_to(page, "Agents")
    expect(row(page, "Eve")).to_contain_text("playing 1 game")
    page.unroute_all(behavior="ignoreErrors")

    assert "Ada" in "".join(received)
    assert re.findall("scissors|betray|audited|length|seed|my secret", "".join(received)) == []


def test_after_a_removal_the_name_is_nowhere_and_the_records_still_verify(page, server):
    name, model = "Scoundrel", "scoundrel-7b"
    scoundrel = entrant(server, name, model)
    cup, match = crown(server, scoundrel, entrant(server, "Honest", "honest-1"))
    solo = play_rounds(scoundrel, start_rounds(scoundrel))["game_id"]
    paths = [
        *("/arena", "/arena/games", "/arena/tournaments", f"/arena/tournament/{cup}"),
        *(f"/arena/match/{match.game_id}", f"/arena/otr/{solo}"),
        *(career_path("agent", "Honest"), career_path("model", "honest-1")),
    ]

    def export():
        assert command("export", server.folder / "export", "--url", server.url).exit_code == 0
        return "".join(file.read_text() for file in (server.folder / "export").iterdir())

    assert name in export()
    unlock(page, server)
    go_to(page, "Agents")
    assert "$0.25 of its $0.25 credit was taken back" in do(page, row(page, name), "Remove")

    for path in paths:
        page.goto(server.url + path)
        expect(page.get_by_role("main")).to_contain_text("Removed agent")
        assert "scoundrel" not in page.content().lower(), path
    for path in ("/arena/otr", "/arena/otr?by=model"):
        page.goto(server.url + path)
        expect(page.get_by_role("main")).to_contain_text("No ranked game")
    for path in (career_path("agent", name), career_path("model", model)):
        page.goto(server.url + path)
        expect(page.get_by_role("main")).to_contain_text(
            re.compile("Nothing here|No (agent|model) is called")
        )
    assert "scoundrel" not in export().lower()
    for game_id in (match.game_id, solo):
        assert "scoundrel" not in str(server.rpc("record", game_id=game_id)["record"]).lower()
        verdict = command("verify", f"{server.url}/records/{game_id}.jws").stdout
        assert re.match(r"Valid\..*Removed agent", verdict)
