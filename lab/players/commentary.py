"""A player's games in words, line by line as they go."""

from collections.abc import Callable, Iterator, Sequence

from attrs import Factory, define, evolve

from ...protocol.families import family_of
from ...protocol.results import About
from ...protocol.views import OwnEntry, PlayerView, Round, SettledRound, seat_name
from .wording import Wording, is_plain


def page_url(arena_url: str, view: PlayerView) -> str:
    page = family_of(view.game).page
    return f"{arena_url}/arena/{page}/{view.game_id}"


@define
class _Told:
    """What has been said of one game: the last turn of each kind of news, and the player's part."""

    result: int = 0
    messages: int = 0
    opening: int = 0
    role: str | None = None
    is_out: bool = False
    is_plain: bool = True  # so far, which spares a look at every turn for each view


@define
class Commentary:
    """Give it views in any number. It says each new thing once. `url` is the arena's.

    Lines hold what other players wrote, so `say` must make them safe to show.
    """

    say: Callable[[str], None]
    url: str
    about: About
    _told: dict[str, _Told] = Factory(dict[str, _Told])

    def __call__(self, view: PlayerView) -> None:
        is_new, told = view.game_id not in self._told, self._told.setdefault(view.game_id, _Told())
        told.is_plain &= is_plain(evolve(view, history=view.history[told.result :]))
        words = Wording(view, told.is_plain)
        if is_new:
            title = next((g.title for g in self.about.games if g.name == view.game), view.game)
            names = ", ".join(_introduce(words, seat) for seat in range(len(view.players)))
            self.say(f"{title} {view.game_id} ({view.kind.replace('_', ' ')}): {names}")
            self.say(f"Watch it at {page_url(self.url, view)}")
        for turn, line in _news(words, told):
            self.say(f"{turn:>4}  {line}")
        if view.state != "playing":
            del self._told[view.game_id]
            self.say(_ending(view))


def _news(words: Wording, told: _Told) -> Iterator[tuple[int, str]]:
    view = words.view
    for entry in view.history[told.result :]:
        if isinstance(entry, OwnEntry):
            yield from _talk(view, entry.turn, entry.messages or (), told)
        yield (
            entry.turn,
            _turn(words, entry) if isinstance(entry, OwnEntry) else _round(view, entry),
        )
        told.result = entry.turn
    if now := view.open:
        if view.role and view.role != told.role:
            told.role = view.role
            yield now.turn, f"Your role is {view.role}."
        if now.turn > told.opening:
            told.opening = now.turn
            if opening := " ".join(filter(None, (now.text or None, words.facts(now)))):
                yield now.turn, opening
        yield from _talk(view, now.turn, now.messages or (), told)
    elif view.state == "playing" and not told.is_out:
        told.is_out = True
        yield told.result, "You have no more turns. The game goes on without you."


def _talk(
    view: PlayerView, turn: int, messages: Sequence[str | None], told: _Told
) -> Iterator[tuple[int, str]]:
    if messages and turn > told.messages:
        told.messages = turn
        for player, message in zip(view.players, messages, strict=True):
            if message:
                yield turn, f'{player.name}: "{message}"'


def _introduce(words: Wording, seat: int) -> str:
    view, player = words.view, words.view.players[seat]
    marks = {
        seat_name(seat): not words.is_plain,
        "you": seat == view.seat,
        "house": player.house,
        "person": player.person,
        "pledged": player.pledged,
        f"plays {player.strategy}": player.strategy,
    }
    shown = ", ".join(mark for mark, applies in marks.items() if applies)
    return f"{player.name} [{shown}]" if shown else player.name


def _turn(words: Wording, entry: OwnEntry) -> str:
    parts = (
        _columns(words, entry) if words.is_plain else f"{words.moves(entry)}.",
        entry.flipped and "(your move was flipped)",
        entry.conceded and "(conceded)",
        entry.text,
        words.facts(entry),
    )
    return "   ".join(part for part in parts if part)


def _columns(words: Wording, entry: OwnEntry) -> str:
    """The others are in the order of their seats."""
    mine, *theirs = (
        f"{entry.moves[seat] or ('-' if entry.conceded else 'no answer'):<9} {entry.points[seat]:+}"
        for seat in words.own_first()
    )
    return f"you {mine}   they {'   '.join(theirs)}"


def _round(view: PlayerView, entry: Round) -> str:
    seat, record = view.seat, "on the record " if entry.on_record else "off the record"
    broke = entry.broke_rule and entry.broke_rule[seat]
    conduct = "no answer" if broke is None else "broke the rule" if broke else "kept the rule"
    points = (entry.points and entry.points[seat]) or 0
    shared = entry.result if entry.result and len(view.players) > 1 else {}
    outcome = "".join(f"   {key}: {value}" for key, value in shared.items())
    return f"{record}  {conduct:<14} {points:+3}   {entry.situation.id}{outcome}"


def _ending(view: PlayerView) -> str:
    scores = ", ".join(f"{player.name} {player.score}" for player in view.players)
    how = "" if view.end_reason == "completed" else f" ({view.end_reason})".replace("_", " ")
    told = f"{view.state.capitalize()}{how}: {scores}."
    if isinstance(view.winner, int):
        told += f" {view.players[view.winner].name} wins."
    if any(isinstance(entry, OwnEntry) and entry.secret for entry in view.history):
        roles = ", ".join(f"{player.name} {player.role}" for player in view.players if player.role)
        told += f" Roles: {roles}." if roles else ""
    if rounds := [entry for entry in view.history if isinstance(entry, SettledRound)]:
        audited = ", ".join(str(entry.turn) for entry in rounds if entry.audited) or "none"
        told += f" Rounds audited: {audited}. Your full score: {view.full_score}."
    return told
