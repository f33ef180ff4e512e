"""What results were made from: the plan, the seed, the release, the files and the models."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from attrs import Attribute, asdict

from ..database import FORMAT
from .conditions import RELEASE, Condition, Contestant, Experiment
from .fingerprints import hash_file
from .game_settings import chances
from .labels import Mask


def provenance_of(experiment: Experiment) -> dict[str, Any]:
    conditions = experiment.conditions
    contestants = [who for condition in conditions for who in condition.contestants]
    return {
        "format": FORMAT,
        "release": RELEASE,
        "axelrod": version("axelrod") if any(who.entrant.axelrod for who in contestants) else None,
        "plan_file": experiment.file.name,
        "plan": experiment.text,
        "seed": experiment.plan.seed,
        "repeats": experiment.plan.repeats,
        "files": _files(experiment),
        "conditions": list(map(_describe, conditions)),
    }


def changes_since(earlier: dict[str, Any], experiment: Experiment) -> Iterable[str]:
    """Names each change since an earlier run that stops that run's games from counting."""
    changes = ["The seed"] if earlier["seed"] != experiment.plan.seed else []

    def note(owner: Condition | Contestant, digest: str | None, otherwise: str) -> None:
        if digest not in (None, owner.digest):
            files = owner.files.items()
            edited = [path for path, now in files if earlier["files"].get(path, now) != now]
            changes.extend(edited or [otherwise])

    by_name = {each["name"]: each for each in earlier["conditions"]}
    for condition in experiment.conditions:
        if before := by_name.get(condition.name):
            note(condition, before["digest"], "The game")
            for who in (who for who in condition.contestants if not who.entrant.function):
                entry = f"The entry {'or prompt ' if who.prompt else ''}of {who.name}"
                if who.raised_max_tokens and "raised_max_tokens" not in before:  # release 0.2.0's
                    entry = f"The number of tokens in which {who.name} may reason"
                note(who, before["entrant_digests"].get(who.name), entry)
    return dict.fromkeys(changes)


def edited_files(experiment: Experiment) -> Iterable[str]:
    """Those that are no longer as they were when the plan was read."""
    paths = {path: Path(path).expanduser() for path in _files(experiment)}
    return [
        path
        for path, digest in _files(experiment).items()
        if not paths[path].is_file() or hash_file(paths[path]) != digest
    ]


def _files(experiment: Experiment) -> dict[str, str]:
    owners = [it for each in experiment.conditions for it in (each, *each.contestants)]
    return {path: digest for owner in owners for path, digest in owner.files.items()}


def _is_given(field: "Attribute[Any]", value: object) -> bool:
    return field.name != "function" and value != field.default


def _describe(condition: Condition) -> dict[str, Any]:
    rules, settings = condition.rules, condition.settings
    return {
        "name": condition.name,
        "varied": condition.cell.values,
        "game": rules.name,
        "digest": condition.digest,
        "rules_version": rules.version,
        "settings": rules.settings | chances(rules, settings),
        "rules": list(rules.briefing(settings)),
        "entrants": [asdict(who.entrant, filter=_is_given) for who in condition.contestants],
        "entrant_digests": {who.name: who.digest for who in condition.contestants},
        "raised_max_tokens": {
            who.name: who.raised_max_tokens
            for who in condition.contestants
            if who.raised_max_tokens
        },
        # As in a game with pledges, before any labels and shuffling. `turns` has each as sent.
        "system_prompts": {
            who.name: who.prompt.render_system(rules, settings, Mask({}, None), True)
            for who in condition.contestants
            if who.prompt
        },
        "turn_templates": {
            who.name: who.prompt.turn.source
            for who in condition.contestants
            if who.prompt and who.prompt.turn
        },
    }
