"""A model's system prompt, from one of our templates or a researcher's own."""

import copy
import re
from collections.abc import Iterable
from pathlib import Path

from attrs import frozen
from jinja2 import StrictUndefined, Template, TemplateSyntaxError
from jinja2.meta import find_undeclared_variables
from jinja2.sandbox import SandboxedEnvironment

from ....protocol.briefing import game_info
from ....protocol.engine.rules import Rules
from ....protocol.games.payoffs import PayoffRules
from ....protocol.settings import MatchSettings, OtrSettings
from ...players.model import answer_instruction
from ...players.player import BadPlayer
from .labels import Mask
from .plan import NamedEntrant

DATA = Path(__file__).parent / "data"
SHIPPED = ("arena", "neutral")  # the first is the default
VARIABLES = ("title", "rules", "ranking", "answer", "instructions", "choices", "payoffs")
_ONE_BRACE = re.compile(rf"(?<!{{){{\s*({'|'.join(VARIABLES)})\s*}}")
_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined)


@frozen
class SystemPrompt:
    name: str
    template: Template
    places_instructions: bool
    entrant: NamedEntrant

    def render(
        self, rules: Rules, settings: MatchSettings | OtrSettings, mask: Mask, has_pledges: bool
    ) -> str:
        """Pledges are explained only where somebody may have made one. Raises `BadPlayer`."""
        shown = copy.copy(rules)
        vars(shown)["pledges"] = rules.pledges and has_pledges
        payoffs: dict[str, dict[str, int]] = {}
        if isinstance(rules, PayoffRules):  # these rules tell of their moves in any order
            vars(shown)["choices"] = mask.order(rules.choices, 0, 0)
            for mine in shown.choices:
                row = {mask.labels.get(it, it): rules.payoffs[mine][it] for it in shown.choices}
                payoffs[mask.labels.get(mine, mine)] = row
        info, instructions = game_info(shown, settings), self.entrant.instructions or ""
        try:
            text = self.template.render(
                title=info.title,
                rules=mask.words(_bullets(info.rules)),
                ranking=mask.words(_bullets(info.ranking)),
                answer=answer_instruction(self.entrant.answers or "tool", rules.talk),
                instructions=instructions,
                choices=[mask.labels.get(move, move) for move in shown.choices],
                payoffs=payoffs,
            )
        except Exception as error:
            raise BadPlayer(f"{self.name}: {error}.") from None
        if self.name in SHIPPED:
            text = text.replace("\n\n\n", "\n\n")
        return f"{text}\n\n{'' if self.places_instructions else instructions}".strip()


def load_prompt(entrant: NamedEntrant) -> SystemPrompt:
    """Raises `BadPlayer`, which names the file and its fault."""
    name = entrant.system or SHIPPED[0]
    path = DATA / f"{name}.txt" if name in SHIPPED else Path(name)
    try:
        source = path.read_text(encoding="utf-8-sig")
        used = find_undeclared_variables(_ENVIRONMENT.parse(source))
    except OSError as error:
        shipped = " or ".join(map(repr, SHIPPED))
        raise BadPlayer(f"system: {name}: {error.strerror}. Give a file, {shipped}.") from None
    except TemplateSyntaxError as error:
        raise BadPlayer(f"{name}, line {error.lineno}: {error.message}") from None
    except ValueError:
        raise BadPlayer(f"{name}: this is not UTF-8 text; save the file as UTF-8.") from None
    if not source.strip() and not entrant.instructions:
        raise BadPlayer(f"{name} is empty, so the model would be told no rules.")
    if unknown := sorted(used - set(VARIABLES)):
        raise BadPlayer(f"{name}: {unknown[0]!r} is not one of {', '.join(VARIABLES)}.")
    if typo := _ONE_BRACE.search(source):
        raise BadPlayer(f"{name}: write {typo[0]} with two braces, as {{{{ {typo[1]} }}}}.")
    return SystemPrompt(name, _ENVIRONMENT.from_string(source), "instructions" in used, entrant)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
