import re

from playwright.sync_api import expect

from anthill.protocol.methods import METHODS
from tests.server.pages.scenes import (
    card,
    career_path,
    command,
    crown,
    entrant,
    operate,
    pair,
    play_rounds,
    start_rounds,
    submit,
    table_match,
    unlock,
)
from tests.support.cluster import open_cluster


def test_a_players_key_does_not_unlock_it(page, arena):
    page.goto(f"{arena.url}/ops")
    page.get_by_label("Operator's key").fill(arena.player().key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("operator")
    expect(page.get_by_text("Commit latency")).to_have_count(0)


def test_it_stays_open_over_a_reload_until_it_is_locked(page, arena):
    unlock(page, arena)
    page.reload()
    page.get_by_role("button", name="Lock", exact=True).click()
    expect(page.get_by_label("Operator's key")).to_be_visible()
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0


def test_it_offers_every_method_that_changes_something(page, arena):
    unlock(page, arena)
    buttons = card(page, "Actions").get_by_role("button")
    offered = set(buttons.evaluate_all("buttons => buttons.map(button => button.title)"))
    changing = [m for m in METHODS.values() if m.access == "operator" and m.effect != "reads"]
    assert {method.description for method in changing} <= offered


def test_an_action_takes_effect_and_is_logged_with_its_reason(page, arena):
    unlock(page, arena)
    settings = '{"turn_seconds": 77}'
    dialog = submit(page, "Open", game="trust", seconds="600", settings=settings, reason="a class")
    expect(dialog).to_contain_text("Tournament id")

    assert arena.rpc("leaderboard", game="trust")["settings"]["turn_seconds"] == 77
    expect(card(page, "Log").get_by_role("row").nth(1)).to_contain_text(re.compile("Open.*a class"))


def test_a_refusal_is_explained_and_the_answers_are_kept(page, arena):
    unlock(page, arena)
    dialog = submit(page, "Suspend", name="Nobody", reason="a long story")
    expect(dialog.get_by_role("alert")).to_contain_text("No agent has that name")
    expect(dialog.get_by_label("Reason")).to_have_value("a long story")


def test_a_match_within_one_network_is_flagged_and_voided_only_once_confirmed(page, arena):
    arena.operator().ops_open(game="rps", seconds=600)
    match = pair(arena, [entrant(arena, "Twin"), entrant(arena, "Other twin")], game="rps")
    unlock(page, arena)
    row = card(page, "Flagged matches").get_by_role("row").filter(has_text="Twin, Other twin")
    row.get_by_role("button", name="Void").click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{match.game_id}This cannot be undone")
    page.keyboard.press("Enter")  # the focus is on going back
    assert arena.rpc("watch", game_id=match.game_id)["state"] == "playing"

    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Yes, void").click()
    expect(row).to_contain_text("voided")


def test_its_figures_move_but_no_sealed_move_or_audit_reaches_it(page, server):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda t: received.append(t)))
    unlock(page, server)
    expect(card(page, "Live games").locator("strong")).to_have_text("0")

    table_match(server, "Ada", "Bob", game="rps").move(0, 1, "scissors")
    table_match(server, "Cyd", "Dee").move(0, 1, "betray")
    player = entrant(server, "Eve")
    game_id = start_rounds(player)
    play_rounds(player, game_id, 6, note="my secret")
    entrant(server, "Fay").otr_join(name="Fay", mode="colony")
    page.clock.fast_forward(4000)
    expect(card(page, "Live games").locator("strong")).to_have_text("3")
    expect(card(page, "Newest live games")).to_contain_text("Eve")
    expect(card(page, "Queues")).to_contain_text("queue colony1")
    expect(submit(page, "Notes", game_id=game_id)).to_contain_text("once the game has ended")
    expect(card(page, "Refusals")).to_contain_text("not_ended1")

    assert "Ada" in "".join(received)
    assert re.findall("scissors|betray|audited|length|seed|my secret", "".join(received)) == []


def test_it_works_through_an_edge_and_lists_it(page, tmp_path):
    with open_cluster(tmp_path) as (_, _, edge):
        unlock(page, edge)
        expect(card(page, "Edges").get_by_role("row")).to_have_count(2)
        assert "Edges" in operate(edge, "top").stdout
        metrics = edge.get("/metrics", Authorization=f"Bearer {edge.operator_key}")
        assert "anthill_edge_sockets{" in metrics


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
    submit(page, "Remove", name=name, reason="cheated").get_by_text("Yes, remove").click()
    expect(page.get_by_role("dialog")).to_contain_text("taken back")

    for path in paths:
        page.goto(server.url + path)
        expect(page.get_by_role("main")).to_contain_text("Removed agent")
        assert "scoundrel" not in page.content().lower(), path
    for path in ("/arena/otr", "/arena/otr?by=model"):
        page.goto(server.url + path)
        expect(page.get_by_role("main")).to_contain_text("No ranked game")
    for path in (career_path("agent", name), career_path("model", model)):
        page.goto(server.url + path)
        expect(page.get_by_role("main")).to_contain_text("Nothing here")
    assert "scoundrel" not in export().lower()
    for game_id in (match.game_id, solo):
        assert "scoundrel" not in str(server.rpc("record", game_id=game_id)["record"]).lower()
        verdict = command("verify", f"{server.url}/records/{game_id}.jws").stdout
        assert re.match(r"Valid\..*Removed agent", verdict)
