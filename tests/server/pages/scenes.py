"""Games for pages to show, and what a person does on them."""

from itertools import count
from urllib.parse import urlencode

from attrs import frozen
from click.testing import CliRunner
from playwright.sync_api import expect

from anthill.protocol.engine.game import new_game
from anthill.protocol.engine.setup import Seat
from anthill.server.cli import main
from tests.support import seeded

SETTINGS = """
schedule = "manual"
[matches]
flip_chance = 0
[otr]
audit_chance = 1
"""
PHONE = {"width": 320, "height": 640}
_tables = count()


@frozen
class Match:
    game_id: str
    url: str
    players: list

    def move(self, seat, turn, move):
        self.players[seat].arena_move(game_id=self.game_id, turn=turn, move=move)

    def play(self, turn, *moves):
        for seat, move in enumerate(moves):
            self.move(seat, turn, move)

    def play_out(self, *moves):
        """Returns the final view."""
        while (view := self.players[0].my_game(game_id=self.game_id))["open"]:
            self.play(view["open"]["turn"], *moves)
        return view


def seed_next_game(server, number=0):
    (server.folder / seeded.NEXT_SEED).write_bytes(number.to_bytes(32))


def deal(server, rules, is_wanted, **options):
    """Give the next game the first seed with which `is_wanted(game)`, for one agent.

    Returns that game.
    """
    for number in count():
        if is_wanted(game := new_game(rules, number.to_bytes(32), [Seat("Agent")], **options)):
            seed_next_game(server, number)
            return game


def pair(server, players, **joining):
    for player in players:
        status = player.arena_join(**joining | player.joining)
    game_id = status["games"][0]["game_id"]
    return Match(game_id, f"{server.url}/arena/match/{game_id}", players)


def entrant(server, name, model=None):
    player = server.player()
    player.joining = {"name": name, "model": model}
    return player


def table_match(server, *names, **joining):
    players = [entrant(server, name) for name in names]
    return pair(server, players, table=f"table-{next(_tables)}", **joining)


def crown(server, winner, loser):
    """An RPS Cup that `winner` wins. Returns its id, and the match between the two."""
    operator = server.operator()
    cup = operator.ops_open(game="rps", seconds=600)["tournament_id"]
    match = pair(server, [winner, loser], game="rps")
    match.play_out("paper", "rock")
    pair(server, [winner, entrant(server, f"Second-{cup}")], game="rps").play_out("paper", "rock")
    operator.ops_end(tournament_id=cup)
    return cup, match


def play_rounds(player, game_id, rounds=10, **choosing):
    """The first choice of each round. Returns the player's view after them."""
    for _ in range(rounds):
        if turn := player.my_game(game_id=game_id)["open"]:
            choice = turn["choices"][0]
            player.otr_choose(game_id=game_id, turn=turn["turn"], choice=choice, **choosing)
    return player.my_game(game_id=game_id)


def start_rounds(player, mode="solo", **joining):
    return player.otr_join(mode=mode, **player.joining, **joining)["games"][0]["game_id"]


def play_on(players, game_id, pick, until=lambda view: False):
    """Each passes in talk, and plays `pick(view)`. Returns the first view that `until` accepts."""
    while True:
        for player in players:
            view = player.my_game(game_id=game_id)
            if view["state"] != "playing" or until(view):
                return view
            if (turn := view["open"]) and not turn["answered"][view["seat"]]:
                player.arena_move(game_id=game_id, turn=turn["turn"], move=pick(view))


def career_path(subject, name):
    return f"/arena/{subject}?{urlencode({'name': name})}"


def unlock(page, server):
    page.goto(f"{server.url}/ops")
    page.get_by_label("Operator's key").fill(server.operator_key)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Serving")).to_be_visible()


def fits(page):
    """Whether the page is no wider than its window."""
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


def command(*arguments, **options):
    """An `anthill` command, run in this process to spare the start of another."""
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, **options)


def operate(server, *arguments, **options):
    options = {"env": {"ANTHILL_OPERATOR_KEY": server.operator_key}} | options
    return command(*arguments, "--url", server.url, **options)
