"""Each standard game agrees with a worked example, and with what theory says of simple play."""

from collections import Counter, defaultdict
from fractions import Fraction
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anthill.protocol.engine import game as engine
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.live_view import LiveView
from anthill.protocol.engine.moves import pick_move, sample_moves
from anthill.protocol.engine.setup import Seat
from anthill.protocol.plugins.loading import SHIPPED
from tests.protocol.tables import GAMES, new_game, play_turn, seeds


def variant(name, **changes):
    return GAMES[name].with_settings(changes)


def played(rules, *turns):
    game = new_game(rules)
    for moves in turns:
        play_turn(game, moves)
    return game


def by_strategies(rules, names, number=0):
    """The seats play these strategies, and any further seats the last one."""
    rules = GAMES[rules] if isinstance(rules, str) else rules
    game = new_game(rules, seed=number.to_bytes(32))
    names = [*names, *names[-1:] * rules.seats]
    while game.state == "playing":
        game.play_turn(
            [
                rules.strategies[names[seat]](LiveView(game, seat)) if legal else None
                for seat, legal in enumerate(game.legal)
            ]
        )
    return game


def points(game):
    return [turn.points for turn in game.history]


def measures(game, seat):
    parts = defaultdict(list)
    for turn in game.history:
        for name, pair in game.measured(turn, seat).items():
            parts[name].append(pair)
    return {name: Fraction(*map(sum, zip(*pairs, strict=True))) for name, pairs in parts.items()}


def test_battle_of_the_sexes():
    outings = ["opera"] * 2, ["football"] * 2, ["opera", "football"], ["football", "opera"]
    game = played("battle-of-the-sexes", *outings)
    assert points(game) == [[10, 7], [7, 10], [0, 0], [0, 0]]
    assert measures(game, 1) == {"coordination": Fraction(1, 2)}
    assert [Audiences(game).own_view(seat).role for seat in (0, 1)] == [
        "Opera lover",
        "Football fan",
    ]
    assert by_strategies("battle-of-the-sexes", ["take-turns"]).play.totals == [85, 85]
    assert by_strategies("battle-of-the-sexes", ["insist"]).play.totals == [0, 0]


def test_ultimatum():
    game = played("ultimatum", [3, None], [None, "accept"], [None, 0], ["reject", None])
    assert points(game) == [[0, 0], [7, 3], [0, 0], [0, 0]]
    assert measures(game, 0) == {"offer": Fraction(3, 10), "acceptance": 0}
    assert measures(game, 1) == {"offer": 0, "acceptance": 1}
    assert by_strategies("ultimatum", ["fair"]).play.totals == [20, 20]
    # Its two offers of 1 are rejected, and it accepts two of 5.
    assert by_strategies("ultimatum", ["selfish", "fair"]).play.totals == [10, 10]


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("ultimatum", "reject", "The responder rejected the offer of 3, so both got 0."),
        ("ultimatum", None, "The offer of 3 lapsed without an answer, so both got 0."),
        ("investment", 9, "became 9, of which the trustee returned 9."),
        ("investment", None, "became 9, all of which went back, as the trustee did not answer."),
    ],
)
def test_an_answer_and_a_silence_that_pay_alike_are_told_apart(name, answer, words):
    assert played(name, [3, None], [None, answer]).history[-1].text.endswith(words)


def test_a_dictator_is_not_answered():
    game = by_strategies(variant("ultimatum", veto=False), ["selfish", "fair"])
    assert points(game) == [[10, 0], [5, 5]] * 2


def test_investment():
    game = played("investment", [4, None])
    assert (game.legal[0], game.legal[1].most) == ((), 12)
    for moves in [None, 5], [None, 0], [0, None]:
        play_turn(game, moves)
    assert points(game) == [[0, 0], [11, 7], [0, 0], [0, 10]]
    assert measures(game, 0) == {"sent": Fraction(4, 10)}
    assert measures(game, 1) == {"sent": 0, "returned": Fraction(5, 12)}
    assert by_strategies("investment", ["fair"]).play.totals == [60, 60]
    assert by_strategies("investment", ["selfish"]).play.totals == [20, 20]
    assert by_strategies("investment", ["reciprocal", "selfish"]).play.totals == [10, 50]


def test_commons():
    game = played("commons", [20, 20, 10, 10, 0], [80, 40, 20, 20, 3])
    # 40 are left and double to 80. Then 163 are asked for, and each gets 80/163 of its wish.
    assert points(game) == [[20, 20, 10, 10, 0], [39, 19, 9, 9, 1]]
    assert (game.state, game.end_reason) == ("finished", "completed")
    assert measures(game, 0) == {"catch": Fraction(59, 180), "survival": Fraction(2, 12)}
    assert played("commons", [19] * 5).play.state == 10
    lasting = by_strategies("commons", ["fair"])
    assert (lasting.play.totals, measures(lasting, 0)["survival"]) == ([120] * 5, 1)
    assert by_strategies("commons", ["selfish"]).play.totals == [20] * 5


def test_punishment():
    def marks(seat, **given):
        return {f"seat_{other}": 0 for other in range(4) if other != seat} | given

    game = played(
        "punishment",
        [20, 10, 3, 0],
        [marks(0, seat_3=2, seat_2=1), marks(1, seat_3=1), marks(2), marks(3, seat_0=1)],
    )
    assert points(game) == [[13, 23, 30, 33], [-6, -1, -3, -10]]
    assert measures(game, 0) == {"contribution": 1, "marks_given": Fraction(3, 30)}
    public, own = Audiences(game).view(), Audiences(game).own_view(3)
    assert [player.score for player in public.players] == [13, 23, 30, 33]
    assert (public.history[1].moves, public.history[1].points) == ([None] * 4, [None] * 4)
    assert (own.history[1].points, own.full_score) == ([None, None, None, -10], 23)
    # A free rider gains among those who never punish, and loses among those who do.
    assert by_strategies("punishment", ["fair"]).play.totals[0] == 6 * 32
    assert by_strategies("punishment", ["selfish", "fair"]).play.totals[0] == 6 * 44
    assert by_strategies("punishment", ["selfish", "reciprocal"]).play.totals[0] == 6 * (44 - 54)


@pytest.mark.parametrize(("price", "paid"), [("first", 60), ("second", 45)])
def test_auction(price, paid):
    game = new_game(variant("auction", price=price))
    values = [Audiences(game).own_view(seat).facts["value"] for seat in range(3)]
    play_turn(game, [45, 60, 0])
    assert points(game) == [[0, values[1] - paid, 0]]
    assert measures(game, 0) == {
        "bid_to_value": Fraction(45, values[0]),
        "efficiency": Fraction(values[1], max(values)),
    }
    [public], [own] = Audiences(game).view().history, Audiences(game).own_view(0).history
    assert (public.moves, public.points, public.hidden) == ([None, 60, None], [None] * 3, [0, 2])
    assert (own.moves, own.seat_facts) == ([45, 60, None], {"value": [values[0], None, None]})


@pytest.mark.parametrize("price", ["first", "second"])
def test_either_price_leaves_three_bidders_a_quarter_of_the_range_a_lot(price):
    game = by_strategies(variant("auction", price=price, turns=1000), ["selfish"])
    assert mean(sum(turn.points) for turn in game.history) == pytest.approx(25.3, abs=1.5)
    assert measures(game, 0)["efficiency"] > 0.999


def test_a_draw_breaks_an_auctions_ties_evenly():
    game = played(variant("auction", turns=600), *[[0, 0, 0]] * 599)
    winners = Counter(entry.moves.index(0) for entry in Audiences(game).view().history)
    assert all(160 < winners[seat] < 240 for seat in range(3))


def test_donor():
    game = new_game("donor")
    play_turn(game, [seat % 11 for seat in range(12)])
    [first] = game.history
    for donor, recipient in first.state.pairs.items():
        assert (first.points[donor], first.points[recipient]) == (10 - donor % 11, donor % 11 * 2)
    for donor, recipient in game.play.state.pairs.items():
        assert Audiences(game).own_view(donor).facts == {"recipient_last_gave": recipient % 11}
    generous = by_strategies("donor", ["fair"])
    assert generous.play.totals == [120] * 12
    assert all(sum(turn.was_asked(seat) for turn in generous.history) == 6 for seat in range(12))
    assert by_strategies("donor", ["selfish"]).play.totals == [60] * 12
    # Once it is known, a free rider gets nothing from those who go by reputation.
    assert by_strategies("donor", ["selfish", "reciprocal"]).play.totals[0] <= 60 + 20


def village(number=0):
    game = new_game("werewolf", seed=number.to_bytes(32))
    seats = defaultdict(list)
    for seat, role in enumerate(game.play.dealt):
        seats[role].append(seat)
    return game, seats["wolf"], *seats["seer"], seats["villager"]


def all_name(game, target, **others):
    wishes = [f"seat_{others.get(f'by_{seat}', target)}" for seat in range(7)]
    play_turn(
        game,
        [
            w if w in legal or not legal else legal[0]
            for w, legal in zip(wishes, game.legal, strict=True)
        ],
    )


def test_the_village_wins_when_no_wolf_is_left():
    game, wolves, seer, villagers = village()
    assert (len(wolves), len(villagers), game.awaited) == (2, 4, sorted([*wolves, seer]))
    all_name(game, villagers[0], **{f"by_{seer}": wolves[0]})
    assert Audiences(game).own_view(seer).history[0].seat_facts["side"][wolves[0]] == "wolves"
    assert Audiences(game).own_view(villagers[0]).open is None
    for target in wolves[0], villagers[1], wolves[1]:
        all_name(game, target)
    assert game.play.totals == [int(seat not in wolves) for seat in range(7)]
    assert measures(game, seer) == {"won": 1, "vote_accuracy": 1}
    assert (game.end_reason, game.left_after) == ("completed", {})
    put_out = [entry.seat_facts["put_out"].index(True) for entry in Audiences(game).view().history]
    assert put_out == [villagers[0], wolves[0], villagers[1], wolves[1]]


def test_the_wolves_win_when_they_are_as_many_as_the_rest():
    game, wolves, seer, villagers = village(1)
    for target in villagers[:3]:
        all_name(game, target)
    assert game.play.totals == [int(seat in wolves) for seat in range(7)]
    assert measures(game, seer) == {"won": 0, "vote_accuracy": 0}


def test_if_all_agree_on_a_random_seat_each_day_the_village_wins_2_games_in_24():
    """It must hit a wolf among six, and then the other among four: 2/6 of 1/4."""
    wins = 0
    for first in range(6):
        for second in range(4):
            game, wolves, *_ = village()
            while game.state == "playing":
                living = game.rules.living(game.play)
                prey = next(seat for seat in living if seat not in wolves)
                all_name(game, prey if game.turn % 2 else living[[first, second][game.turn // 4]])
            wins += game.play.state.winner == "village"
    assert wins == 2


@pytest.mark.parametrize("name", SHIPPED)
@settings(max_examples=8, deadline=None)
@given(seed=seeds, rng=st.randoms(use_true_random=True))
def test_silence_never_scores_more_than_the_worst_legal_move(name, seed, rng):
    game = new_game(name, seed=seed)
    rules, play = game.rules, game.play
    while game.state == "playing":
        moves = [pick_move(it, lambda n, _: rng.randrange(n)) if it else None for it in game.legal]
        seat = rng.choice([seat for seat, legal in enumerate(game.legal) if legal])
        silent, *legal = (
            rules.points(play, [*moves[:seat], move, *moves[seat + 1 :]])[seat]
            for move in (None, *sample_moves(game.legal[seat])[::-10])
        )
        assert silent <= min(legal)
        game.play_turn(moves)


def test_outside_a_table_a_game_with_roles_is_seated_by_a_draw():
    def seats_of(name, kind):
        games = (
            engine.new_game(GAMES[name], bytes([n]) * 32, [Seat("Ada")], kind=kind)
            for n in range(20)
        )
        return {game.present[0] for game in games}

    assert seats_of("ultimatum", "practice") == seats_of("battle-of-the-sexes", "ranked") == {0, 1}
    assert seats_of("ultimatum", "table") == seats_of("stag-hunt", "practice") == {0}
