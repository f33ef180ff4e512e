from nacl.signing import SigningKey

from anthill.protocol import wire
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.setup import Step
from anthill.protocol.games.trust import Trust
from anthill.protocol.records import heading_of, make_record
from anthill.protocol.signing import Signer
from tests.protocol.tables import SEED, new_game, play_turn


def test_a_long_records_heading_is_read_without_its_turns():
    game = new_game(Trust(talk=True, turns=100))
    while game.state == "playing":
        game.apply(Step("say", 0, 0, "x" * 280))
        play_turn(game, ["cooperate", "betray"])
    audiences = Audiences(game, ended_at="2027-01-04T00:00:00.000Z")
    payload = wire.encode(make_record(audiences, SEED))
    heading = heading_of(Signer(SigningKey(SEED)).sign(payload[:-1]))  # the whole would not parse
    assert heading.ended_at == audiences.ended_at
    assert [each.score for each in heading.players] == game.play.totals
