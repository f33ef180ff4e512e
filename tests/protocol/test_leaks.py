"""`anthill game check` catches a leak of each kind, planted in a copy of a shipped game."""

import pytest
from click.testing import CliRunner

from anthill.protocol.engine import cuts
from anthill.protocol.engine.game import Game
from anthill.protocol.plugins.loading import BadGame, load_game
from anthill.server.cli import main
from tests.protocol.tables import new_game

WOLF = "play.dealt.index('wolf')"
LEAKS = {
    "a role in public words": (
        "werewolf",
        f"def describe_turn(self, play, seat): return str({WOLF})",
        r"in turn 1, .*hidden role.*For the public, open\.text is",
    ),
    "a role in one seat's words": (
        "werewolf",
        f"def describe_turn(self, play, seat): return None if seat is None else str({WOLF})",
        r"hidden role.*For seat \d, open\.text",
    ),
    "a role in the legal moves": (
        "werewolf",
        "def legal_moves(self, play, seat):\n"
        f"        return tuple(m for m in super().legal_moves(play, seat) if m[-1] != str({WOLF}))",
        r"hidden role.*open\.choices",
    ),
    "the role of a seat that is out": (
        "werewolf",
        "def describe_result(self, play, moves): return play.dealt[self.victim(play, moves) or 0]",
        r"entry\.text",
    ),
    "a role that is dealt as material": (
        "werewolf",
        "def material(self, draws): return [draws.number('role', 0, seat) for seat in range(7)]\n"
        "    def deal(self, play):\n"
        "        order = sorted(range(7), key=play.material.__getitem__)\n"
        "        return [['wolf', 'wolf', 'seer', *['villager'] * 4][at] for at in order]\n"
        f"    def describe_turn(self, play, seat): return str({WOLF})",
        r"hidden role.*open\.text",
    ),
    "a role in a house player's words": (
        "werewolf",
        f"house_strategy = None\n    def house_message(self, play, seat): return str({WOLF})",
        "house player in seat . uses a secret.*its message is",
    ),
    "a private value in a house player's move": (
        "auction",
        "house_strategy = None\n"
        "    def house_choice(self, play, seat): return self.value(play, play.turn, 0)",
        "house player in seat . uses a secret.*its move is",
    ),
    "who is asked": (
        "auction",
        "def legal_moves(self, play, seat):\n"
        "        return Amount('bid', 0, 100) if self.value(play, play.turn, seat) > 30 else ()",
        r"hidden draw 'value'.*open\.(asked|answered)",
    ),
    "who hears": (
        "werewolf",
        "def who_hears(self, play, seat):\n"
        "        seer = only(play.dealt.index('seer'))\n"
        "        return seer if play.turn == 2 else super().who_hears(play, seat)\n"
        "    def who_sees_move(self, play, moves, seat): return super().who_hears(play, seat)",
        r"hidden role.*(heard_by|answered)",
    ),
    "a hidden move in the result": (
        "auction",
        "def describe_result(self, play, moves): return f'{sum(m or 0 for m in moves)} was bid.'",
        r"seat \d's hidden move of turn \d.*entry\.text",
    ),
    "a private value in the result": (
        "auction",
        "def describe_result(self, play, moves): return str(self.value(play, play.turn, 0))",
        r"hidden draw 'value'.*entry\.text",
    ),
    "hidden points in the next turn": (
        "punishment",
        "def describe_turn(self, play, seat): return f'The totals are {play.totals}.'",
        r"hidden move.*open\.text",
    ),
    "a hidden move in the next bounds": (
        "donor",
        "def legal_moves(self, play, seat):\n"
        "        most = play.totals[0] % 9\n"
        "        return super().legal_moves(play, seat) and Amount('give', 0, most)\n"
        "    house_strategy = None",
        r"open\.amounts\[0\]\.most",
    ),
    "a move that is hidden for good in a score": (
        "punishment",
        "def who_sees_move(self, play, moves, seat): return games.only(for_good=True)\n"
        "    def who_sees_points(self, play, moves, seat): return EVERYONE\n"
        "    def describe_result(self, play, moves): return None\n"
        "    def own_strategies(self): return {}\n"
        "    house_strategy = None",
        "record does not replay.*for_good",
    ),
    "a length that depends on play": (
        "commons",
        "def length(self, play): return 12 if play.state == 100 else play.turn",
        "length.. depends on play.*ends_early",
    ),
    "a state that is changed in place": (
        "donor",
        "def next_state(self, play, moves):\n"
        "        play.state.last_gave[play.turn + 99] = 1\n"
        "        return play.state",
        "changes play.state in place",
    ),
    "bounds the wrong way round": (
        "commons",
        "def legal_moves(self, play, seat): return Amount('fish', 5, 0)",
        "the least first",
    ),
    "seats in place of an audience": (
        "auction",
        "def who_sees_move(self, play, moves, seat): return [0]",
        r"who_sees_move.. gave \[0\], and must give EVERYONE",
    ),
    "a measure with no name": (
        "commons",
        "def measure(self, play, turn, seat): return {'greed': (1, 1)}",
        "'greed', which is not in measures",
    ),
}


def copy_of(original, folder, members=None):
    done = CliRunner().invoke(main, ["game", "new", str(folder / "mine"), "--from", original])
    assert done.exit_code == 0, done.output
    [file] = folder.iterdir()
    if members:
        planted = f"class Planted(type(GAME)):\n    {members}\n\nGAME = Planted()\n"
        file.write_text(f"{file.read_text()}\nfrom anthill.protocol import games\n{planted}")
    return str(file)


@pytest.mark.parametrize(("original", "members", "cause"), LEAKS.values(), ids=LEAKS)
def test_a_planted_fault_is_named(tmp_path, original, members, cause):
    with pytest.raises(BadGame, match=cause):
        load_game(copy_of(original, tmp_path, members), games=40)


@pytest.mark.parametrize("original", ["battle-of-the-sexes", "public-goods", "werewolf"])
def test_a_copy_of_a_shipped_game_is_a_game_of_its_own(tmp_path, original):
    rules = load_game(copy_of(original, tmp_path), games=1)
    assert (rules.name, rules.title) == ("mine", "Mine")


def test_by_default_points_do_not_give_a_hidden_role_away(tmp_path):
    paid = "def points(self, play, moves): return [len(role) for role in play.dealt]"
    game = new_game(load_game(copy_of("werewolf", tmp_path, paid), games=1))
    for _ in range(2):
        game.play_turn([legal[0] if legal else None for legal in game.legal])
    assert (game.scores(ended=False), game.scores(ended=True)) == ([0] * 7, game.play.totals)


def test_an_engine_that_counts_secret_answers_is_noticed(monkeypatch):
    monkeypatch.setattr(Game, "secret_steps", property(lambda _: 0, lambda *_: None), False)
    with pytest.raises(BadGame, match="seq is"):
        load_game("werewolf", games=20)


def test_an_engine_that_shows_hidden_messages_is_noticed(monkeypatch):
    cut = cuts.Viewer.cut
    monkeypatch.setattr(
        cuts.Viewer,
        "cut",
        lambda self, values, by: values if "Hi" in values else cut(self, values, by),
    )
    with pytest.raises(BadGame, match="messages is"):
        load_game("werewolf", games=20)


def test_the_check_plays_no_more_games_for_more_choices(tmp_path):
    def calls(choices):
        (file := tmp_path / f"wide{choices}.py").write_text(WIDE.format(choices=choices))
        return len(load_game(str(file)).calls)

    assert calls(1352) == calls(4)


WIDE = """
from anthill.protocol.games import Rules

class Wide(Rules):
    name, title, summary, longest = "wide", "Wide", "It has many choices.", 3
    choices, calls = tuple(f"choice {{n}}" for n in range({choices})), []

    def briefing(self, settings):
        return ["Each turn scores 1."]

    def deal(self, play):
        self.calls.append(play)

    def points(self, play, moves):
        return [1, 1]

GAME = Wide()
"""
