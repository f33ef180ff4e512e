"""Tells a study's author which parts of a skill do nothing here."""

from collections.abc import Sequence

from ..spec import Arm
from .facts import undeclared
from .hooks import read_hooks
from .skill import Skill, is_true
from .substitutions import Substitutions, missing_plugin_files

# Keys of the front matter that Claude Code acts on, and a study does not.
_IGNORED_KEYS = ("disallowed-tools", "effort", "model", "context", "agent", "paths", "shell")


def skill_notes(skills: Sequence[Skill], arm: Arm) -> list[str]:
    return [
        note if len(skills) == 1 else f"Skill {skill.name}: {note}"
        for skill in skills
        for note in _notes_on(skill, arm)
    ]


def _notes_on(skill: Skill, arm: Arm) -> list[str]:
    notes = [*skill.notes, *read_hooks(skill)[1]]
    if ignored := [key for key in _IGNORED_KEYS if skill.front_matter.get(key)]:
        notes.append(f"These keys of its front matter are ignored here: {', '.join(ignored)}.")
    if is_true(skill.front_matter.get("disable-model-invocation")) and not arm.tell_to_load:
        notes.append("It has disable-model-invocation, so a real host would not offer it.")
    for command in undeclared(skill.body, arm.precompute, Substitutions(skill)):
        notes.append(f"Its inline command `{command}` is not in precompute, so it never runs.")
    if missing := missing_plugin_files(skill):
        notes.append(f"It uses {', '.join(missing)} of its plugin. Name that folder as `plugin`.")
    return notes
