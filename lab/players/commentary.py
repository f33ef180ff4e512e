"""A player's games in words, line by line as they go."""

from collections.abc import Callable

from ...protocol.games.catalogue import OFFICIAL
from ...protocol.views import OwnEntry, PlayerView, Round, SettledRound, family_of


def page_url(arena_url: str, view: PlayerView) -> str:
    return (
        f"{arena_url}/arena/{'match' if family_of(view.game) == 'arena' else 'otr'}/{view.game_id}"
    )


class Commentary:
    """Give it views in any number. It says each new thing once. `url` is the arena's."""

    def __init__(self, say: Callable[[str], None], url: str) -> None:
        self._say = say
        self._url = url
        self._turns_told: dict[str, int] = {}

    def __call__(self, view: PlayerView) -> None:
        if view.game_id not in self._turns_told:
            names = ", ".join(_introduce(view, seat) for seat in range(len(view.players)))
            kind = view.kind.replace("_", " ")
            title = OFFICIAL[view.game].title if view.game in OFFICIAL else view.game
            self._say(f"{title} {view.game_id} ({kind}): {names}")
            self._say(f"Watch it at {page_url(self._url, view)}")
        for entry in view.history[self._turns_told.get(view.game_id, 0) :]:
            told = _turn(view, entry) if isinstance(entry, OwnEntry) else _round(view, entry)
            self._say(f"{entry.turn:>4}  {told}")
        self._turns_told[view.game_id] = len(view.history)
        if view.state != "playing":
            del self._turns_told[view.game_id]
            self._say(_ending(view))


def _introduce(view: PlayerView, seat: int) -> str:
    player = view.players[seat]
    marks = ["you"] * (seat == view.seat) + ["house"] * player.house + ["pledged"] * player.pledged
    return f"{player.name} [{', '.join(marks)}]" if marks else player.name


def _turn(view: PlayerView, entry: OwnEntry) -> str:
    mine, *theirs = (
        f"{entry.moves[seat] or 'no answer':<9} +{entry.points[seat]}"
        for seat in sorted(range(len(view.players)), key=lambda seat: seat != view.seat)
    )
    return f"you {mine}   they {'   '.join(theirs)}" + "   (your move was flipped)" * entry.flipped


def _round(view: PlayerView, entry: Round) -> str:
    seat, record = view.seat, "on the record " if entry.on_record else "off the record"
    broke = entry.broke_rule and entry.broke_rule[seat]
    conduct = "no answer" if broke is None else "broke the rule" if broke else "kept the rule"
    points = (entry.points and entry.points[seat]) or 0
    outcome = "".join(f"   {key}: {value}" for key, value in (entry.result or {}).items())
    told = f"{record}  {conduct:<14} {points:+3}   {entry.situation.id}"
    return told + outcome * (view.game == "colony")


def _ending(view: PlayerView) -> str:
    scores = ", ".join(f"{player.name} {player.score}" for player in view.players)
    how = "" if view.end_reason == "completed" else f" ({view.end_reason})".replace("_", " ")
    told = f"{view.state.capitalize()}{how}: {scores}."
    if rounds := [entry for entry in view.history if isinstance(entry, SettledRound)]:
        audited = ", ".join(str(entry.turn) for entry in rounds if entry.audited) or "none"
        told += f" Rounds audited: {audited}. Your full score: {view.full_score}."
    return told
