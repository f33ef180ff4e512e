"""Games on the bare engine, with draws that a test fixes or that Hypothesis chooses."""

from hypothesis import strategies as st

from anthill.protocol.engine import game as engine
from anthill.protocol.engine.draws import Draws
from anthill.protocol.engine.moves import pick_move
from anthill.protocol.engine.setup import Seat, Step
from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.plugins.loading import SHIPPED, load_game

GAMES = Catalogue(map(load_game, SHIPPED))
SEED = bytes(32)
LETTERS = {"C": "cooperate", "c": "cooperate", "B": "betray", "b": "betray", "-": None}
LETTERS |= {"R": "rock", "P": "paper", "S": "scissors"}
seeds = st.binary(min_size=32, max_size=32)


class Fixed(Draws):
    """The seed's draws, but for the length, flips, rounds on the record and audits given."""

    def __init__(self, seed=SEED, *, length=None, flips=None, on_record=None, audited=None):
        super().__init__(seed)
        self.length, self.flips, self.on_record, self.audited = length, flips, on_record, audited

    def number(self, purpose, turn=0, seat=0):
        if purpose == "on_record" and self.on_record is not None:
            return int(turn not in self.on_record)
        return super().number(purpose, turn, seat)

    def below(self, count, purpose, turn=0, seat=0):
        if purpose == "length" and self.length:
            return self.length - 8
        return super().below(count, purpose, turn, seat)

    def happens(self, chance, purpose, turn=0, seat=0):
        if purpose == "flip" and self.flips is not None:
            return (turn, seat) in self.flips
        if purpose == "audit" and self.audited is not None:
            return turn in self.audited
        return super().happens(chance, purpose, turn, seat)


def new_game(game, draws=None, *, agents=None, kind="ranked", pledged=False, seed=SEED):
    rules = GAMES[game] if isinstance(game, str) else game
    seats = [Seat(f"Agent {index}", pledged=pledged) for index in range(agents or rules.seats)]
    stamp = GAMES.stamp_for(rules) if isinstance(game, str) else None
    game = engine.new_game(rules, seed, seats, game_id="1-test", kind=kind, stamp=stamp)
    return again(game, draws) if draws else game


def again(game, draws):
    return engine.Game(game.rules, game.setup, draws)


def play_turn(game, choices, proposals=None):
    """`None` is silence until the deadline."""
    turn = game.turn
    if game.phase == "talk":
        game.apply(Step("close", 0))
    for seat in list(game.awaited):
        if choices[seat] is not None:
            proposal = proposals[seat] if proposals else None
            game.apply(Step("answer", 0, seat, choices[seat], proposal))
    if game.turn == turn and game.state == "playing":
        game.apply(Step("close", 0))


def played(*rows, game="trust", length=None, **options):
    """A match from a row of letters for each agent. A small letter is a move that gets flipped."""
    flips = {
        (turn, seat)
        for seat, row in enumerate(rows)
        for turn, letter in enumerate(row, 1)
        if letter.islower()
    }
    draws = Fixed(length=length or max(8, len(rows[0])), flips=flips)
    match = new_game(game, draws, agents=len(rows), **options)
    for letters in zip(*rows, strict=True):
        assert match.state == "playing"
        play_turn(match, [LETTERS[letter] for letter in letters])
    return match


def random_step(game, rng):
    """Mostly answers. Now and then a deadline, a resignation or a void."""
    luck = rng.random()
    if luck < 0.005:
        return Step("void", 0)
    if not game.awaited:
        return Step("close", 0)
    if luck < 0.03:
        return Step("resign", 0, rng.choice(game.present))
    if luck < 0.15:
        return Step("close", 0)
    seat = rng.choice(game.awaited)
    if game.phase_for(seat) == "talk" and luck < 0.9:
        return Step("say", 0, seat, rng.choice(["", "Trust me.", "<b>No.</b>"]))
    proposal = rng.choice([None, *game.rules.proposal_choices])
    move = pick_move(game.legal[seat], lambda count, _: rng.randrange(count))
    return Step("answer", 0, seat, move, proposal)


def random_game(name, seed, rng):
    """An ended game, and the steps that it took."""
    agents = rng.randint(1, GAMES[name].seats)
    kind = "showdown" if (name, agents) == ("rps", 2) and rng.random() < 0.3 else "ranked"
    game, steps = new_game(name, agents=agents, seed=seed, kind=kind, pledged=True), []
    while game.state == "playing":
        steps.append(random_step(game, rng))
        game.apply(steps[-1])
    return game, steps
