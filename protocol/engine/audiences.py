"""A game, cut down to what the public or one player may see. Nothing else leaves the engine."""

from collections.abc import Sequence
from typing import Any, TypeVar

from attrs import Factory, define, field
from msgspec import UNSET, Raw

from ..families import Family, family_of
from ..views import (
    REMOVED_NAME,
    Entry,
    Heading,
    Open,
    OwnEntry,
    OwnOpen,
    OwnRevealed,
    OwnUpdated,
    Player,
    PlayerView,
    RecordedEntry,
    Revealed,
    Updated,
    View,
)
from ..wire import encode
from .cuts import Hindsight, Viewer, is_shown_late, show_closing, show_opening
from .moves import amounts_in
from .play import PLAIN, Opening, Turn
from .position import Position
from .ranking import winner

E = TypeVar("E", bound=Entry)
H = TypeVar("H", bound=Heading)
T = TypeVar("T", bound=Open)
# Longer games cache their history's entries. The official games are shorter, and save that memory.
_SHORT_GAME_TURNS = 20


def mark_winner(heading: Heading) -> None:
    """For a game that is won or lost. A no-show or a void has no winner."""
    if heading.state == "finished":
        players = heading.players
        seat = winner([each.score for each in players], [bool(each.forfeited) for each in players])
        heading.winner = UNSET if seat is None else seat


@define
class Audiences:
    """Builds the views and events of one game.

    It also holds what the rules cannot know: wall-clock times, the number of watchers, and which
    players were removed. A `seat` of `None` is the public.
    """

    game: Position
    deadline: str = ""  # of the open phase
    ended_at: str | None = None
    watching: int = 0
    removed: Sequence[int] = ()  # the seats of profiles that the operator has removed
    deadline_after_talk: str = ""  # for those who are outside the talk of a secret turn
    _final_views: dict[tuple[int, ...], Raw] = Factory(dict[tuple[int, ...], Raw])
    # A cache of encoded histories. The key is the seat, then the removed seats. The value is the
    # number of turns encoded, and their JSON.
    _histories: dict[tuple[int, ...], tuple[int, bytes]] = Factory(dict[tuple[int, ...], Any])
    _family: Family = field(init=False)
    _has_words: bool = field(init=False)  # whether each turn has messages or proposals

    def __attrs_post_init__(self) -> None:
        rules = self.game.rules
        self._family = family_of(self.game.setup.game)
        self._has_words = rules.talk or bool(rules.proposal_choices)

    @property
    def seq(self) -> int:
        """The end counts as a change of its own, after the last reveal."""
        return self._steps_shown + (self.game.state != "playing")

    @property
    def _steps_shown(self) -> int:
        return self.game.seq - self.game.secret_steps

    def heading(self) -> Heading:
        return self._headed(Heading, self.players())

    def view(self) -> View:
        body = self.seq, self.game.setup.seed_hash, self.history(None), self.open(None)
        return self._headed(View, self.players(), *body)

    def own_view(self, seat: int) -> PlayerView:
        return self._own_view(seat, self.history(seat))

    def _own_view(self, seat: int, history: Any) -> PlayerView:
        game = self.game
        body = self.seq, game.setup.seed_hash, history, self.open(seat)
        full_score = game.full_score(seat, game.state != "playing")
        return self._headed(PlayerView, self.players(seat), *body, seat, full_score)

    def sendable_view(self, seat: int) -> PlayerView | Raw:
        """`own_view` in a form that is fit only for encoding.

        The parts that every status repeats are cached as JSON.
        """
        if self.game.state == "playing":
            return self._own_view(seat, self._history_json(seat))
        return self.final_view(seat)

    def final_view(self, seat: int) -> Raw:
        """`own_view` of a game that has ended, as JSON."""
        self._histories.clear()
        version = seat, self.game.seq, self.watching, *self.removed
        if version not in self._final_views:
            self._final_views[version] = Raw(encode(self.own_view(seat)))
        return self._final_views[version]

    def _history_json(self, seat: int) -> Raw | list[Entry]:
        if not (history := self.game.history):
            return []
        key = seat, *self.removed
        turns, entries = self._histories.get(key, (0, b""))
        if turns < len(history):
            news = encode([self.entry(turn, seat, False) for turn in history[turns:]])
            entries = b"%b,%b" % (entries[:-1], news[1:]) if turns else news
            self._histories[key] = len(history), entries
        return Raw(entries)

    def hindsight(self, seat: int) -> View:
        """The final view, with each turn as one seat saw it during play.

        What is hidden for good is left out, since this view is public.
        """
        assert self.game.state != "playing"
        view, viewer = self.view(), Hindsight(seat)
        view.history = [
            self._family.entry(self._cut(Entry(turn.number, [], []), turn, viewer))
            for turn in self.game.history
        ]
        self._show_roles(view.players, viewer)
        return view

    # The last turn's reveal is like any other: what the end shows comes only with the final view.

    def revealed(self) -> Revealed:
        game = self.game
        return Revealed(
            game.setup.game_id,
            self._steps_shown,
            self.entry(game.history[-1], None, False),
            game.scores(False),
            self.open(None),
            self.watching,
        )

    def own_revealed(self, seat: int) -> OwnRevealed:
        game = self.game
        return OwnRevealed(
            game.setup.game_id,
            self._steps_shown,
            self.entry(game.history[-1], seat, False),
            game.scores(False),
            self.open(seat),
            self.watching,
            game.full_score(seat, False),
        )

    def updated(self) -> Updated:
        return Updated(self.game.setup.game_id, self._steps_shown, self.open(None), self.watching)

    def own_updated(self, seat: int) -> OwnUpdated:
        game_id = self.game.setup.game_id
        return OwnUpdated(game_id, self._steps_shown, self.open(seat), self.watching)

    # The players.

    def players(self, seat: int | None = None) -> list[Player]:
        game, ended = self.game, self.game.state != "playing"
        players: list[Player] = []
        scores = game.scores(ended)
        for at, its in enumerate(game.setup.seats):
            player = Player(
                its.name, its.model, its.house, scores[at], its.pledged, its.pledge_record
            )
            if its.strategy or its.person:
                player.strategy, player.person = its.strategy or UNSET, its.person or UNSET
            players.append(player)
        for at in game.left_after:
            players[at].forfeited, players[at].resigned_in = True, game.resigned_in.get(at, UNSET)
        for at in self.removed:
            players[at].name, players[at].model = REMOVED_NAME, None
        if game.opening.roles:
            self._show_roles(players, Viewer(seat, ended))
        return players

    def _show_roles(self, players: list[Player], viewer: Viewer) -> None:
        opening = self.game.opening
        for at, role in enumerate(viewer.cut(opening.roles, opening.roles_seen_by)):
            players[at].role = role or UNSET

    def _headed(self, cls: type[H], players: list[Player], *own_fields: Any) -> H:
        game, setup = self.game, self.game.setup
        shown = cls(
            setup.game_id,
            setup.game,
            setup.kind,
            setup.tournament_id,
            game.state,
            setup.started_at,
            self.ended_at,
            game.end_reason,
            players,
            self.watching,
            *own_fields,
        )
        if game.rules.ranking.has_winner:
            mark_winner(shown)
        return shown

    # Closed turns.

    def history(self, seat: int | None, keep: bool = False) -> list[Any]:
        """The closed turns as `seat` sees them.

        The entries are cached if they are many or slow to make, or if `keep` is true.
        """
        game, ended, entries = self.game, self.game.state != "playing", list[Any]()
        if not ended and (keep or game.kept_scores or len(game.history) > _SHORT_GAME_TURNS):
            entries = game.entries.setdefault((seat, *self.removed), entries)
        entries += [self.entry(turn, seat, ended) for turn in game.history[len(entries) :]]
        return entries.copy()

    def entry(self, turn: Turn, seat: int | None, ended: bool) -> Any:
        """An `Entry` for the public and an `OwnEntry` for a seat, in its family's form."""
        points: list[Any] = turn.points
        if seat is None:
            entry = Entry(turn.number, turn.moves, points)
        else:
            entry = OwnEntry(turn.number, turn.moves, points, turn.moves[seat] != turn.chosen[seat])
        if self._is_plain(turn):
            return entry
        return self._family.entry(self._cut(entry, turn, Viewer(seat, ended)))

    def recorded_history(self) -> list[Any]:
        viewer, entries = Viewer(None, ended=True), list[Any]()
        has_noise = "moves" in self.game.rules.own_methods
        for turn in self.game.history:
            points: list[Any] = turn.points
            chosen = (
                viewer.cut(turn.chosen, turn.closing.moves_seen_by) if turn.closing else turn.chosen
            )
            fields = turn.number, turn.moves, points
            entry = RecordedEntry(*fields, chosen) if has_noise else Entry(*fields)
            if not self._is_plain(turn):
                entry = self._family.recorded_entry(self._cut(entry, turn, viewer))
            entries.append(entry)
        return entries

    def _is_plain(self, turn: Turn) -> bool:
        """Whether the turn has only moves and points, and all of them are public."""
        if self._has_words or turn.text or turn.closing:
            return False
        return turn.opening is PLAIN and turn.conceded_to is None

    def _cut(self, entry: E, turn: Turn, viewer: Viewer) -> E:
        rules, seats = self.game.rules, len(turn.moves)
        entry.moves, entry.points = turn.moves, list(turn.points)
        entry.text, entry.conceded = turn.text or UNSET, turn.conceded_to is not None or UNSET
        if rules.talk:
            silence: list[str | None] = [None] * seats
            entry.messages = self._messages(turn.number, turn.opening, viewer) or silence
        if rules.proposal_choices:
            entry.proposals = turn.proposals
        if turn.opening is not PLAIN:
            show_opening(entry, turn.opening, seats, viewer)
            entry.out = list(turn.opening.out) or UNSET
        if turn.closing:
            show_closing(entry, turn, viewer)
        if viewer.ended and (turn.closing or turn.opening is not PLAIN):
            entry.shown_late = is_shown_late(turn) or UNSET
        return entry

    def _messages(self, turn: int, opening: Opening, viewer: Viewer) -> list[str | None] | None:
        if not (said := self.game.messages.get(turn)):
            return None
        heard = viewer.cut(said, opening.heard_by) if opening.heard_by else said
        return [None if at in self.removed else text for at, text in enumerate(heard)]

    # The open turn.

    def open(self, seat: int | None) -> Any:
        """An `Open` for the public and an `OwnOpen` for a seat, in its family's form."""
        game = self.game
        if game.state != "playing" or not (
            seat is None or seat in game.present or seat in game.house
        ):
            return None
        is_plain, deadline = game.opening is PLAIN, self.deadline
        if seat is None:
            shown = Open(game.turn, deadline, game.rules.choices, game.answered)
        else:
            legal: Any = game.legal[seat]
            shown = OwnOpen(game.turn, deadline, legal, game.answered, game.chosen[seat])
            if not is_plain and (amounts := amounts_in(legal)):
                shown.choices, shown.amounts = (), amounts
        if self._has_words:
            self._show_words(shown, seat)
        if game.texts:
            shown.text = game.texts[seat] or UNSET
        if len(game.chosen) != 2 or game.out:
            shown.left = sorted({*game.left_after, *game.out})
        if is_plain:
            return shown
        show_opening(shown, game.opening, len(game.chosen), Viewer(seat))
        if game.opening.is_secret:
            shown.answered = [at == seat and done for at, done in enumerate(shown.answered)]
        return self._family.open(shown)

    def _show_words(self, shown: Open, seat: int | None) -> None:
        game = self.game
        if isinstance(shown, OwnOpen):
            shown.may_propose = game.rules.proposal_choices or UNSET
        if not game.rules.talk:
            return
        shown.phase, shown.messages = game.phase_for(seat), None
        if shown.phase != game.phase:
            shown.deadline = self.deadline_after_talk or self.deadline
        if game.is_in_talk(seat):
            shown.messages = self._messages(game.turn, game.opening, Viewer(seat))
        if isinstance(shown, OwnOpen) and seat is not None:
            shown.your_message = game.said[seat]
            hearers = game.opening.heard_by[seat].seats if game.opening.heard_by else None
            if hearers is not None and game.legal[seat]:
                shown.heard_by = sorted(hearers - {seat})
