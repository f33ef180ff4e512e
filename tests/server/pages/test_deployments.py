"""The console and a game's page, through an edge and behind the TLS proxy."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.server.pages.console import begin, do, go_to, row, submit
from tests.server.pages.scenes import card, operate, table_match, unlock
from tests.support.cluster import open_cluster
from tests.support.proxy import block, open_proxy
from tests.support.serving import MANUAL, Server


@pytest.fixture
def page(browser):
    """It takes the proxy's self-signed certificate."""
    page, faults = browser.new_page(reduced_motion="reduce", ignore_https_errors=True), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    yield page
    page.close()
    assert faults == []


def watch_then_void(page, front, server):
    """The browser knows only `front`, while the players use `server`."""
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    match = table_match(server, "Ada", "Bob", game="rps")
    page.goto(f"{front.url}/arena/match/{match.game_id}")
    expect(page.locator(".watchers")).to_have_text("1 watching")
    match.play(1, "paper", "rock")
    expect(page.locator(".score")).to_have_text(["1", "0"])
    assert set(sockets) == {f"ws{front.url.removeprefix('http')}/ws"}

    unlock(page, front)
    go_to(page, "Games")
    do(page, row(page, "Ada, Bob"), "Void")
    assert server.rpc("watch", game_id=match.game_id)["state"] == "voided"


def test_behind_the_tls_proxy(page, tmp_path):
    with Server(tmp_path, MANUAL + block("toml")) as server, open_proxy(server) as port:
        front = SimpleNamespace(url=f"https://127.0.0.1:{port}", operator_key=server.operator_key)
        watch_then_void(page, front, server)
        go_to(page, "Tournaments")
        assert "\nanthill play --url https://arena.example " in do(page, page, "Open a tournament")
        server.kill()
        expect(page.locator(".toolbar .badge")).to_have_text("Down")


def test_through_an_edge(page, tmp_path):
    with open_cluster(tmp_path) as (_, core, edge):
        watch_then_void(page, edge, edge)
        go_to(page, "Server")
        expect(card(page, "Edges").get_by_role("row")).to_have_count(2)
        assert "Edges" in operate(edge, "top").stdout
        metrics = edge.get("/metrics", Authorization=f"Bearer {edge.operator_key}")
        assert "anthill_edge_sockets{" in metrics

        dialog = begin(page, page, "Pause")
        core.kill()
        submit(dialog)
        expect(dialog.get_by_role("alert")).to_contain_text("Nothing was sent")
        expect(page.locator(".toolbar .badge")).to_have_text("Down")
        assert operate(edge, "ops", "pause").exit_code == 1  # and does not wait for the core
