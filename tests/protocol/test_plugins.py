"""Games from files: what they play like, and what is said of one that is wrong."""

import json
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from anthill.protocol import wire
from anthill.protocol.engine import game as engine
from anthill.protocol.engine import playthroughs
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.setup import Seat
from anthill.protocol.games.catalogue import Catalogue, UnknownRules, stamp_of
from anthill.protocol.games.trust import Trust
from anthill.protocol.plugins.loading import BadGame, load_catalogue, load_game
from anthill.protocol.records import make_record
from anthill.protocol.settings import Settings
from anthill.protocol.verify import check_replay
from anthill.server.cli import main
from tests.protocol.tables import GAMES, new_game, play_turn


def anthill(*arguments):
    return CliRunner().invoke(main, arguments)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes the example of `anthill game new` with some changes, and loads it."""
    monkeypatch.chdir(tmp_path)

    def write(name, *changes):
        Path(name).unlink(missing_ok=True)
        assert anthill("game", "new", name).exit_code == 0
        text = Path(name).read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        Path(name).write_text(text)
        return load_game(name)

    return write


def record_of(rules):
    game = playthroughs.start(rules, 0, stamp_of(rules))
    playthroughs.play_at_random(game, 0)
    record = make_record(Audiences(game, ended_at=""), playthroughs.seed_of(0))
    return json.loads(wire.encode(record))


@pytest.mark.parametrize("name", [*GAMES, "mine.toml", "mine.py"])
def test_every_shipped_game_and_both_examples_pass_the_check(write, name):
    if "." in name:
        write(name)
    done = anthill("game", "check", name, "--games", "12")
    assert (done.exit_code, "passed 12 games" in done.output) == (0, True), done.output


def test_a_new_game_overwrites_nothing(write):
    write("mine.toml", "Two drivers", "Edited")
    assert "File exists" in anthill("game", "new", "mine").output
    assert "Edited" in Path("mine.toml").read_text()


def test_a_summary_may_hold_any_text_that_people_paste(write):
    pasted = "Zoë\N{NO-BREAK SPACE}and \N{WOMAN}\N{ZERO WIDTH JOINER}\N{ROCKET}"
    assert write("mine.toml", "Two drivers", pasted).summary.startswith(pasted)


def test_a_table_pays_as_written_and_silence_never_pays(write):
    game = new_game(write("mine.toml", "straight = 0", "straight = -10"))
    for moves in (["swerve", "straight"], ["straight"] * 2, [None, "straight"], ["swerve", None]):
        play_turn(game, moves)
    assert [turn.points for turn in game.history] == [[1, 4], [-10, -10], [-10, 1], [1, -10]]


def test_a_flip_among_three_moves_goes_to_either_other(write):
    table = "".join(f"{move} = {{ a = 1, b = 2, c = 3 }}\n" for move in "abc")
    old = "swerve = { swerve = 3, straight = 1 }\nstraight = { swerve = 4, straight = 0 }\n"
    changes = '["swerve", "straight"]', '["a", "b", "c"]', "flip_chance = 0 ", "flip_chance = 1 "
    game = new_game(write("mine.toml", old, table, "[6, 10]", "400", *changes))
    while game.state == "playing":
        play_turn(game, ["a", "a"])
    moves = Counter(turn.moves[0] for turn in game.history)
    assert (sorted(moves), 160 < moves["b"] < 240) == (["b", "c"], True)


def test_a_continuation_chance_gives_a_geometric_length_up_to_its_cap():
    rules = Trust(continue_chance=0.75, turns=6)
    lengths = Counter(new_game(rules, seed=n.to_bytes(32)).length for n in range(4000))
    expected = {turns: 0.75 ** (turns - 1) * 0.25 for turns in range(1, 6)} | {6: 0.75**5}
    assert {turns: n / 4000 for turns, n in lengths.items()} == pytest.approx(expected, abs=0.025)


def test_a_strategy_in_a_house_seat_retaliates_and_is_never_flipped():
    game = engine.new_game(Trust(turns=200), bytes(32), [Seat("Ada")], opponent="tit-for-tat")
    while game.state == "playing":
        play_turn(game, ["betray" if game.turn % 3 else "cooperate"])
    mine, theirs = zip(*(turn.moves for turn in game.history), strict=True)
    assert theirs == ("cooperate", *mine[:-1])


BAD_TOML = {
    "a missing payoff": (", straight = 0", "", "payoffs.straight: there is nothing for 'straight'"),
    "a mistyped move": ("\nstraight = {", "\nstrait = {", "'strait' is not a move"),
    "a fraction": ("swerve = 3", "swerve = 2.5", "swerve.*expected a whole number"),
    "a mistyped key": ("talk = false", "tlak = false", "did you mean 'talk'"),
    "turns the wrong way round": ("[6, 10]", "[10, 6]", "turns: give one number, or the least"),
    "too many turns": ("[6, 10]", "5000", "turns: expected a whole number from 1 to 1,000"),
    "no turns": ("turns = [6, 10]", "", "(?<=toml: )turns: give it, or continue_chance$"),
    "a key under the table": (
        "straight = 0 }",
        "straight = 0 }\nrank_by = 'wins'",
        "above the line",
    ),
    "an official name": ('"mine"', '"trust"', "name: trust is taken"),
    "a name with a slash": ('"mine"', '"a/b"', "name: use up to 32 small letters"),
    "a title that moves the cursor": ('"Mine"', r'"\u001b[2J"', "title: give a line"),
    "no TOML": ("[payoffs]", "[payoffs", "line 13"),
}
PAY = "        return [pay[move] for move in moves]"
BAD_PYTHON = {
    "a syntax error": ("def cost(self, play):", "def cost(self, play)", "SyntaxError.*line"),
    "an exception": (PAY, "        return 1 // 0", r"ZeroDivisionError.*\(mine.py, line 43\)"),
    "no GAME": ("GAME =", "OTHER =", "GAME = MyGame"),
    "a missing method": ("def points(", "def score(", "abstract method '?points"),
    "17 seats": ("seats = 3", "seats = 17", "seats: a game has 2 to 16"),
    "fractions": ("gain - self.cost(play)", "gain / 4", "3 whole numbers"),
    "a seat left out": ("for move in moves]", "for move in moves if move]", "3 whole numbers"),
    "luck of its own": (
        'play.draws.below(4, "cost", play.turn)',
        '__import__("random").randrange(4)',
        "same seed",
    ),
    "state": (
        PAY,
        "        self.seen.append(1)\n        return [len(self.seen) % 7] * 3\n\n    seen = []",
        "same seed",
    ),
    "a draw that shows": ('shown_draws = ("cost",)', "", "shows the hidden draw 'cost'"),
    "a private draw that shows": ("shown_draws =", "private_draws =", "private draw 'cost'"),
    "a length that shows": (
        'return f"Volunteering',
        "return str(self.length(play))\n\n    def length(self, play):\n"
        '        return 3 + play.draws.below(3, "length")\n        f"',
        "hidden draw 'length'",
    ),
    "no thought for silence": (", None: 0}", "}", "KeyError: None .*line 43.*did not answer"),
    "an error inside Python": (PAY, "        __import__('json').loads('')", "mine.py, line 43"),
    "settings that are not stored": ("@frozen(kw_only=True)", "", "turns has a type.*@frozen"),
    "a setting in a method's place": ("gain: int", "length: int", "length: Rules uses that name"),
    "a helper in a reserved place": (
        "def cost(",
        "def settings(",
        "settings: Rules uses that name",
    ),
    "a misspelt method": ("def describe_turn(", "def describe_turns(", "mean describe_turn\\?"),
    "a misspelt attribute": ("seats = 3", "seats = 3\n    synonym = {}", "mean synonyms"),
    "totals sorted in place": (PAY, f"        play.totals.sort()\n{PAY}", "in place"),
    "moves sorted in place": (PAY, f"        moves.sort(key=str)\n{PAY}", "in place"),
    "no property": ("    @property\n", "", "longest: put @property"),
    "a list of choices": ('("volunteer", "wait")', '["volunteer", "wait"]', "give a tuple"),
    "a missing comma": ('("cost",)', '("cost")', "shown_draws: give a tuple"),
    "a ranking's class": (
        "seats = 3",
        "seats = 3\n    ranking = dict",
        "ranking: give an instance",
    ),
    "an earlier version with the same number": (
        "GAME = MineGame()",
        "class Second(MineGame):\n    earlier = (MineGame(),)\n\nGAME = Second()",
        "version: give a whole number, and another",
    ),
    "a set of legal moves": (
        PAY,
        f"{PAY}\n\n    def legal_moves(self, play, seat):\n        return set(self.choices)",
        "gave a set",
    ),
    "a house that cheats": (
        PAY,
        f'{PAY}\n\n    def house_choice(self, play, seat):\n        return "x"',
        "house player chose 'x'",
    ),
}


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [("mine.toml", *case) for case in BAD_TOML.values()]
    + [("mine.py", *case) for case in BAD_PYTHON.values()],
    ids=[*BAD_TOML, *BAD_PYTHON],
)
def test_a_bad_game_is_refused_with_its_file_and_the_cause(write, name, old, new, cause):
    with pytest.raises(BadGame, match=f"^{name}: .*{cause}"):
        write(name, old, new)


def test_a_game_that_would_not_survive_a_restart_is_refused(write, tmp_path):
    majority = "        top = max(set(self.choices), key=moves.count)\n"
    write("mine.py", PAY, f"{majority}        return [int(move == top) for move in moves]")
    with pytest.raises(BadGame, match=r"mine\.py: it plays differently after a restart"):
        load_catalogue(Settings(games=("mine.py",)), tmp_path)


def test_the_check_notices_an_engine_that_shows_a_sealed_answer(write, monkeypatch):
    monkeypatch.setattr(engine.Game, "answered", property(lambda game: game.chosen.copy()))
    with pytest.raises(BadGame, match="sealed answer"):
        write("mine.toml")


def test_settings_that_name_no_game_or_one_twice_are_refused(write, tmp_path):
    write("mine.toml")
    write("mine.py")
    for games, cause in {
        ("nope",): "no game of that name is installed. Name one of .*stag-hunt",
        ("nope.toml",): "nope.toml: No such file",
        ("nope.py",): "nope.py: No such file",
        ("mine.toml", "mine.py"): "named mine too",
    }.items():
        with pytest.raises(BadGame, match=cause):
            load_catalogue(Settings(games=games), tmp_path)


def test_a_toml_games_record_replays_with_nothing_else(write):
    check_replay(record_of(write("mine.toml")), Catalogue())


def test_a_game_keeps_the_settings_that_it_began_with(write):
    record = record_of(write("mine.py"))
    check_replay(record, Catalogue([write("mine.py", "gain: int = 6", "gain: int = 9")]))


def test_code_that_plays_differently_is_never_taken_for_the_old(write):
    record = record_of(write("mine.py"))
    reworded = write("mine.py", "Volunteering costs", "It costs")
    check_replay(record, Catalogue([reworded]))
    with pytest.raises(UnknownRules, match="code of mine has changed"):
        check_replay(record, Catalogue([write("mine.py", "return 1 + play", "return 2 + play")]))
    with pytest.raises(UnknownRules, match="mine is not here"):
        check_replay(record, Catalogue())


def test_an_earlier_version_still_replays_its_games(write):
    record = record_of(write("mine.py"))
    second = (
        "class Second(MineGame):\n    version = 2\n    earlier = (MineGame(),)\n\n"
        "    def cost(self, play):\n        return 3\n\n\nGAME = Second()"
    )
    check_replay(record, Catalogue([write("mine.py", "GAME = MineGame()", second)]))
