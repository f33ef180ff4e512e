"""A model's system prompt and turn prompts, from our templates or a researcher's own."""

import copy
import re
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from attrs import asdict, frozen
from jinja2 import StrictUndefined, Template, TemplateSyntaxError
from jinja2.meta import find_undeclared_variables
from jinja2.sandbox import SandboxedEnvironment

from ....protocol.briefing import game_info
from ....protocol.engine.rules import Rules
from ....protocol.games.payoffs import PayoffRules
from ....protocol.settings import GameSettings
from ....protocol.views import PlayerView
from ...players.model import answer_instruction
from ...players.narration import narration_of, quoted
from ...players.player import BadPlayer
from .labels import Mask, keeps_its_name, neutral_roles
from .plan import NamedEntrant
from .survey import survey_of

DATA = Path(__file__).parent / "data"
SHIPPED = ("arena", "neutral")  # the first is the default
VARIABLES = ("title", "rules", "ranking", "answer", "instructions", "choices", "payoffs")
TURN_VARIABLES = (
    *("players", "history", "now", "note", "turn", "phase", "choices", "score"),
    *("amounts", "role", "facts", "turns", "seat"),
)
_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined)


@frozen
class _Template:
    name: str
    source: str
    used: set[str]  # its variables
    _compiled: Template

    def render(self, **variables: object) -> str:
        try:
            return self._compiled.render(variables)
        except Exception as error:
            raise BadPlayer(f"{self.name}: {error}.") from None


@frozen
class Prompts:
    """All that one model is told."""

    entrant: NamedEntrant
    system: _Template
    turn: _Template | None

    @property
    def is_wary(self) -> bool:
        """Only the arena's prompt warns of lies, since that would prime a study of deception."""
        return self.system.name == "arena"

    def render_system(
        self, rules: Rules, settings: GameSettings, mask: Mask, has_pledges: bool, seat: int = 0
    ) -> str:
        """Pledges are explained only where somebody may have made one. Raises `BadPlayer`."""
        text = self.system.render(**self._variables(rules, settings, mask, has_pledges, seat))
        if self.system.name in SHIPPED:
            text = text.replace("\n\n\n", "\n\n")
        instructions = "" if "instructions" in self.system.used else self.entrant.instructions
        return f"{text}\n\n{instructions or ''}".strip()

    def _variables(
        self, rules: Rules, settings: GameSettings, mask: Mask, has_pledges: bool, seat: int
    ) -> dict[str, object]:
        shown = copy.copy(rules)
        vars(shown)["pledge_terms"] = rules.pledge_terms if has_pledges else None
        if mask.roles:
            vars(shown)["roles"] = tuple(mask.roles.values())
        payoffs: dict[str, dict[str, int]] = {}
        # The briefing lists moves in the order of `choices`, so that order can be shuffled.
        if isinstance(rules, PayoffRules):
            vars(shown)["choices"] = mask.order(rules.choices, 0, 0)
            vars(shown).pop("tables", None)  # to be made again in that order
            for mine, row in cast(PayoffRules, shown).tables[seat].items():
                payoffs[mask.label(mine)] = {mask.label(it): points for it, points in row.items()}
        info, answers = game_info(shown, settings), self.entrant.answers or "tool"
        return {
            "title": info.title,
            "rules": mask.words(_bullets(info.rules)),
            "ranking": mask.words(_bullets(info.ranking)),
            "answer": answer_instruction(answers, rules.talk, self.is_wary),
            "instructions": self.entrant.instructions or "",
            "choices": list(map(mask.label, shown.choices)),
            "payoffs": payoffs,
        }

    def render_turn(self, view: PlayerView, note: str | None) -> str:
        """What comes before the question. `note` is the model's own. Raises `BadPlayer`."""
        assert view.open is not None
        last = self.entrant.history
        narration = narration_of(view, last, self.is_wary)
        told_note = f"Your note from your last turn: {quoted(note)}" if note else ""
        if self.turn is None:
            return f"{narration}\n{told_note}".strip()
        shown = view.history[0 if last is None else max(0, len(view.history) - last) :]
        text = self.turn.render(
            **narration._asdict(),
            note=note or "",
            turn=view.open.turn,
            phase=view.phase,
            choices=list(view.choices),
            amounts=list(map(asdict, view.amounts)),
            role=view.role or "",
            facts=view.facts,
            score=view.full_score,
            turns=[{"turn": it.turn, "moves": it.moves, "points": it.points} for it in shown],
            seat=view.seat,
        )
        return f"{text}\n{'' if 'note' in self.turn.used else told_note}".strip()

    def aims(self, rules: Rules, settings: GameSettings) -> list[str]:
        """What it is told to aim for, as far as we can tell: all but the rules of play."""
        aims = game_info(rules, settings).ranking if "ranking" in self.system.used else []
        own = ""
        if self.system.name not in SHIPPED:
            without = dict.fromkeys(("rules", "ranking", "answer", "instructions"), "")
            variables = self._variables(rules, settings, Mask({}, None), True, 0)
            own = " ".join(self.system.render(**variables | without).split())
        return [*aims, *filter(None, [own, self.entrant.instructions])]

    def beyond_system(self, rules: Rules) -> list[object]:
        """What shapes its requests, besides its entry and its system prompt."""
        parts: list[object] = [self.turn.source] if self.turn else []
        if self.entrant.labels == "neutral":
            parts += filter(keeps_its_name, rules.choices)
            parts += neutral_roles(rules).values()
        if rules.talk and not self.is_wary:
            parts.append("messages are not called untrusted")
        if self.entrant.predict and survey_of(rules).moves_in_role:
            parts.append("a prediction names the rival's role")
        return parts


def load_prompts(entrant: NamedEntrant) -> Prompts:
    """Raises `BadPlayer`, which names the file and its fault."""
    name = entrant.system or SHIPPED[0]
    try:
        system = _load(name, DATA / f"{name}.txt" if name in SHIPPED else Path(name), VARIABLES)
    except OSError as error:
        shipped = " or ".join(map(repr, SHIPPED))
        raise BadPlayer(f"system: {name}: {error.strerror}. Give a file, {shipped}.") from None
    if not system.source.strip() and not entrant.instructions:
        raise BadPlayer(f"{name} is empty, so the model would be told no rules.")
    if entrant.turn is None:
        return Prompts(entrant, system, None)
    try:
        turn = _load(entrant.turn, Path(entrant.turn), TURN_VARIABLES)
    except OSError as error:
        raise BadPlayer(f"turn: {entrant.turn}: {error.strerror}.") from None
    if not turn.source.strip():
        raise BadPlayer(f"{turn.name} is empty, so the model would be told nothing of the game.")
    return Prompts(entrant, system, turn)


def _load(name: str, path: Path, variables: tuple[str, ...]) -> _Template:
    try:
        source = path.read_text(encoding="utf-8-sig")
        used = find_undeclared_variables(_ENVIRONMENT.parse(source))
        compiled = _ENVIRONMENT.from_string(source)
    except TemplateSyntaxError as error:
        raise BadPlayer(f"{name}, line {error.lineno}: {error.message}") from None
    except ValueError:
        raise BadPlayer(f"{name}: this is not UTF-8 text; save the file as UTF-8.") from None
    if unknown := sorted(used - set(variables)):
        raise BadPlayer(f"{name}: {unknown[0]!r} is not one of {', '.join(variables)}.")
    if typo := re.search(rf"(?<!{{){{\s*({'|'.join(variables)})\s*}}", source):
        raise BadPlayer(f"{name}: write {typo[0]} with two braces, as {{{{ {typo[1]} }}}}.")
    return _Template(name, source, used, compiled)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
