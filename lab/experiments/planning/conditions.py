"""An experiment made ready to play: each condition's rules, prompts and files, all checked."""

import hashlib
import secrets
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import cache, cached_property, lru_cache, partial
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from typing import Any

import attrs
from attrs import Factory, frozen
from msgspec import json

from ....protocol.engine.rules import Rules
from ....protocol.games.catalogue import stamp_of
from ....protocol.games.solo import Solo
from ....protocol.plugins.loading import BadGame, check_restarts, load_game
from ....protocol.settings import GameSettings
from ....protocol.shapes import ShapeError, read_toml
from ...models import MAX_TOKENS, ModelError, output_limit
from ...players.player import BadPlayer
from .fingerprints import fingerprint, hash_file
from .game_settings import chances, check_fit, configured, plan_key
from .grid import Cell, expand, is_known, name_of
from .labels import Mask
from .plan import NamedEntrant, Plan
from .prompts import Prompts, load_prompts
from .survey import Survey, survey_of

RELEASE = version("anthill-arena")
_encode = json.Encoder(order="deterministic").encode


@frozen(eq=False)
class Contestant:
    """An entrant or a fixed opponent. Its `digest` changes with anything that alters its play."""

    entrant: NamedEntrant
    name: str
    files: dict[str, str]
    prompt: Prompts | None
    digest: str
    raised_max_tokens: int | None = None  # if a model's reasoning needs more than `max_tokens`


@frozen(eq=False, kw_only=True)
class Condition:
    """Its `digest` changes with the game's rules. Entrants and opponents are sorted by name."""

    name: str
    cell: Cell
    id_suffix: str
    rules: Rules
    swapped_rules: Rules | None  # with the rounds on and off the record exchanged
    settings: GameSettings
    entrants: list[Contestant]
    opponents: list[Contestant]
    files: dict[str, str]
    digest: str

    @property
    def plan(self) -> Plan:
        return self.cell.plan

    @property
    def contestants(self) -> list[Contestant]:
        return self.entrants + self.opponents

    @cached_property
    def survey(self) -> Survey:
        return survey_of(self.rules)

    @property
    def is_alone(self) -> bool:
        """Whether each entrant has a table to itself."""
        return self.plan.is_against_house or self.rules.seats == 1


@lru_cache(maxsize=256)  # all the games of a repeat ask for the same few
def _seed(*parts: object) -> bytes:
    return hashlib.sha256(_encode(parts)).digest()


@frozen
class Experiment:
    file: Path
    text: str
    conditions: list[Condition]

    @property
    def plan(self) -> Plan:
        """For the keys that all conditions share."""
        return self.conditions[0].plan

    @property
    def usual_folder(self) -> Path:
        """For the results."""
        return self.file.with_name(f"{self.file.stem}-results")

    def seed_of(self, *purpose: object) -> bytes:
        """The seed for one purpose. Every condition gets the same, and so the same draws."""
        return _seed(self.plan.seed, *purpose)

    def contrasts(self) -> Iterator[tuple[Condition, Condition, str]]:
        """Each baseline, a later condition that differs from it in one key only, and that key."""
        for baseline, other in combinations(self.conditions, 2):
            labels = baseline.cell.labels
            keys = [key for key, label in other.cell.labels.items() if label != labels[key]]
            if len(keys) == 1:
                yield baseline, other, keys[0]


def digest_of(*parts: object) -> str:
    return hashlib.sha256(_encode(parts)).hexdigest()[:16]


def load_experiment(file: Path) -> Experiment:
    """Raises `ShapeError` with the file's name and the cause."""
    keys, text = read_toml(file, dict[str, Any]), file.read_text(encoding="utf-8-sig")
    try:
        return make_experiment(keys, file, text)
    except ShapeError as error:
        raise ShapeError(f"{file}: {error}") from None


def make_experiment(keys: dict[str, Any], file: Path, text: str | None = None) -> Experiment:
    """Raises `ShapeError`. Paths start from the folder of `file`, which need not exist itself."""
    loader = _Loader(cache(_checked_game), cache(partial(fingerprint, plan_file=file.absolute())))
    try:
        with chdir(file.parent):
            loader.check_settings(keys)
        cells = expand(keys)
        text = text or json.format(json.encode(keys, enc_hook=name_of)).decode()
        suffixes = [f"-c{at}" if len(cells) > 1 else "" for at in range(1, len(cells) + 1)]
        with chdir(file.parent):
            experiment = Experiment(file, text, list(map(loader.condition, cells, suffixes)))
        _check_contrasts(experiment)
    except (BadGame, BadPlayer) as error:
        raise ShapeError(str(error)) from None
    return experiment


def _is_file(source: str) -> bool:
    return source.strip().lower().endswith((".py", ".toml"))


def _checked_game(source: str) -> Rules:
    """Loads a game, and refuses one that plays differently in each process despite its seed."""
    rules = load_game(source)
    check_restarts(rules, source)
    return rules


@frozen
class _Loader:
    game: Callable[[str], Rules]
    files: Callable[[NamedEntrant], dict[str, str]]
    run_id: str = Factory(secrets.token_hex)

    def check_settings(self, keys: dict[str, Any]) -> None:
        """Says how to write a game's own setting that stands among the plan's keys."""
        source, vary = keys.get("game", "trust"), keys.get("vary")
        given = [*keys, *(vary if isinstance(vary, dict) else ())]
        for key in given if isinstance(source, str) else ():
            if not is_known(key) and key in (rules := self._rules(source)).settings:
                raise ShapeError(f"{key}: write this setting of {rules.name} as {plan_key(key)}")

    def _rules(self, source: str) -> Rules:
        return self.game(source.strip() if _is_file(source) else source.strip().lower())

    def condition(self, cell: Cell, id_suffix: str) -> Condition:
        plan, source = cell.plan, cell.plan.game.strip()
        rules, settings = configured(self._rules(source), plan)
        check_fit(plan, rules)
        by_name = {entrant.name: entrant for entrant in plan.entrants}
        fixed = sorted(plan.fixed_opponents)
        entrants = [by_name[name] for name in sorted(by_name) if name not in fixed]
        opponents = [by_name.get(name) or NamedEntrant(name=name, strategy=name) for name in fixed]
        paths = filter(None, [source if _is_file(source) else None, plan.situations_file])
        files = {path: hash_file(Path(path).expanduser()) for path in paths}
        code = files.get(source) if source.endswith(".py") else None
        deck = list(rules.deck.values()) if isinstance(rules, Solo) else None
        is_paired = "swap_record" in rules.settings and plan.both_ways is not False
        return Condition(
            name=cell.name,
            cell=cell,
            id_suffix=id_suffix,
            rules=rules,
            swapped_rules=rules.with_settings({"swap_record": True}) if is_paired else None,
            settings=settings,
            entrants=[self._contestant(each, rules, settings) for each in entrants],
            opponents=[self._contestant(each, rules, settings) for each in opponents],
            files=files,
            digest=digest_of(rules.name, stamp_of(rules), code, deck, chances(rules, settings)),
        )

    def _contestant(
        self, entrant: NamedEntrant, rules: Rules, settings: GameSettings
    ) -> Contestant:
        try:
            files, prompt = self.files(entrant), entrant.model and load_prompts(entrant)
            system = prompt and prompt.render_system(rules, settings, Mask({}, None), True)
            raised = _raised_max_tokens(entrant)
        except (BadPlayer, ModelError) as error:
            raise BadPlayer(f"{entrant.name}: {error}") from None
        keys = attrs.asdict(entrant, filter=_alters_play)
        if entrant.function:  # no digest could tell whether it still plays as in an earlier run
            keys["function"] = self.run_id, id(entrant.function)
        if raised:  # so that games which were played without that room no longer count
            keys["raised_max_tokens"] = raised
        digest = digest_of(keys, files, system, *(prompt.beyond_system(rules) if prompt else ()))
        return Contestant(entrant, entrant.name, files, prompt, digest, raised)


def _raised_max_tokens(entrant: NamedEntrant) -> int | None:
    max_tokens = entrant.max_tokens or MAX_TOKENS
    limit = entrant.model and output_limit(entrant.model, max_tokens)
    return None if limit == max_tokens else limit


def _alters_play(field: "attrs.Attribute[Any]", value: object) -> bool:
    """Whether a key goes into the digest. Defaults do not, so a new key replays no game."""
    return value != field.default and field.name not in (
        "system",
        "turn",
        "key_variable",
        "function",
    )


def _check_contrasts(experiment: Experiment) -> None:
    """Refuses a varied key that changes nothing, which would be reported as having no effect."""

    def content(condition: Condition) -> object:
        seated = [each.digest for each in condition.contestants]
        plan = condition.plan
        return condition.digest, seated, plan.opponents, plan.self_play, not condition.swapped_rules

    contrasts = list(experiment.contrasts())
    effective = {key for first, second, key in contrasts if content(first) != content(second)}
    if idle := [key for _, _, key in contrasts if key not in effective]:
        raise ShapeError(f"vary.{idle[0]}: its values make no difference to this game")
