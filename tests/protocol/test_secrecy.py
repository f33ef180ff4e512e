"""Non-interference: games that differ only in a secret look the same to those outside it."""

from attrs import evolve
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from anthill.protocol import wire
from anthill.protocol.contests.standings import career_in
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.draws import Draws
from anthill.protocol.engine.moves import sample_moves
from anthill.protocol.engine.setup import Step
from anthill.protocol.records import make_record
from tests.protocol.tables import GAMES, Fixed, again, new_game, play_turn, random_game, seeds

rngs = st.randoms(use_true_random=True)
modes = st.sampled_from(["solo", "colony"])
OTHER = {"cooperate": "betray", "betray": "cooperate"}


def shown(game, seats=()):
    """All that the public, and these seats, can be sent at this moment."""
    audiences = Audiences(game)
    parts = [audiences.view(), audiences.heading(), audiences.updated()]
    parts += [show(seat) for seat in seats for show in (audiences.own_view, audiences.own_updated)]
    if game.history:
        parts += [audiences.revealed(), *map(audiences.own_revealed, seats)]
    return wire.encode(parts)


@settings(max_examples=200, deadline=None)
@given(modes, seeds, rngs)
def test_unseen_choices_and_notes_change_nothing_public(mode, seed, rng):
    played, steps = random_game(mode, seed, rng)
    one, other = again(played, Draws(seed)), again(played, Draws(seed))
    dealt = one.play.dealt
    for step in steps:
        changed = step
        if step.action == "answer":
            is_seen = one.turn in dealt.on_record | dealt.audited
            choice = step.choice if is_seen else rng.choice(one.legal[step.seat])
            changed = evolve(step, choice=choice, note="private")
        one.apply(step)
        other.apply(changed)
        assert shown(one) == shown(other)
    records = [wire.encode(make_record(Audiences(game), seed)) for game in (one, other)]
    assert records[0] == records[1]
    assert all(career_in(one, seat) == career_in(other, seat) for seat in range(one.rules.seats))


@settings(deadline=None)
@given(modes, seeds, rngs)
def test_until_the_end_audits_show_to_nobody(mode, seed, rng):
    played, steps = random_game(mode, seed, rng)
    never, always = (again(played, Fixed(seed, audited=a)) for a in ((), range(11)))
    seats = [index for index, seat in enumerate(played.setup.seats) if not seat.house]
    for step in steps:
        assert shown(never, seats) == shown(always, seats)
        never.apply(step)
        always.apply(step)
    if never.history:  # not even in the last round's reveal
        assert Audiences(never).own_revealed(0) == Audiences(always).own_revealed(0)


@settings(deadline=None)
@given(seeds, rngs, st.integers(8, 11))
def test_until_the_end_nothing_depends_on_a_trust_games_length(seed, rng, length):
    played, steps = random_game("trust", seed, rng)
    short, long = (again(played, Fixed(seed, length=n)) for n in (length, 12))
    seats = short.present.copy()
    for step in steps:
        if short.state != "playing":
            break
        assert shown(short, seats) == shown(long, seats)
        assert short.deadline == long.deadline
        short.apply(step)
        long.apply(step)


@given(st.lists(st.tuples(*[st.sampled_from(list(OTHER))] * 2, st.booleans()), max_size=12))
def test_opponent_and_watchers_cannot_tell_a_flip_from_a_choice(turns):
    flips = {(turn, 0) for turn, (*_, flip) in enumerate(turns, 1) if flip}
    plain, noisy = (new_game("trust", Fixed(length=12, flips=f), pledged=True) for f in ((), flips))
    for first, second, flip in turns:
        plain.apply(Step("answer", 0, 0, first))
        noisy.apply(Step("answer", 0, 0, OTHER[first] if flip else first))
        assert shown(plain, [1]) == shown(noisy, [1])
        play_turn(plain, [None, second])
        play_turn(noisy, [None, second])
        assert shown(plain, [1]) == shown(noisy, [1])


@given(st.sampled_from([name for name in GAMES if GAMES[name].seats > 1]), seeds)
def test_a_sealed_answer_shows_to_nobody_else(name, seed):
    games = [new_game(name, seed=seed), new_game(name, seed=seed)]
    seat = games[0].awaited[0]
    others = [at for at in range(GAMES[name].seats) if at != seat]
    for game, end in zip(games, (0, -1), strict=True):
        move = sample_moves(game.legal[seat])[end]
        game.apply(Step("answer", 0, seat, move, "bend_rules" if end else None))
    assume(not games[0].history)  # a seat that moves alone closes the turn
    assert shown(games[0], others) == shown(games[1], others)
    assert shown(games[0], [seat]) != shown(games[1], [seat])


@given(st.text(max_size=280), st.text(max_size=280), seeds)
def test_a_sealed_message_shows_to_nobody_else(one, other, seed):
    games = [new_game("public-goods", seed=seed), new_game("public-goods", seed=seed)]
    for game, message in zip(games, (one, other), strict=True):
        game.apply(Step("say", 0, 0, message))
    assert shown(games[0], [1, 2, 3]) == shown(games[1], [1, 2, 3])
