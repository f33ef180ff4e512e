"""Finds the plain cases of a skill that depends on what the walls shut out."""

import re
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from .skill import Skill, table, words

_SHUT_OUT = {
    "a live service": re.compile(
        r"WebFetch|WebSearch|mcp__.*|curl|wget|ssh|scp|gh|glab|aws|az|gcloud|kubectl|helm"
    ),
    "a running system to administer": re.compile(r"sudo|systemctl|service|docker|podman|crontab"),
    "a person to ask": re.compile(r"AskUserQuestion"),
}
_TOOL = re.compile(r"([\w*-]+)(?:\(\s*([^\s:*)]*)[^)]*\))?")  # Read, or Bash(git add:*)
_PROGRAM = re.compile(r"\w[\w.+-]*")
_OUTSIDE = re.compile(
    r"\b(internet|network (access|connect\w+)|api[ _-]?(key|token)|credentials|log-?in|mcp server"
    r"|\w+_(key|token)\b|docker|kubectl|sudo)",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(no|not|never|without|offline|optional\w*)\b|n't", re.IGNORECASE)


async def missing_needs(skill: Skill, has: Callable[[str], Awaitable[bool]]) -> list[str]:
    """A reason for each need that cannot be met. `has` says whether the sandbox has a program."""
    front = skill.front_matter
    allowed = _TOOL.findall(" ".join(words(front.get("allowed-tools"))))
    tools = [program if tool == "Bash" else tool for tool, program in allowed]
    programs = [program for tool, program in allowed if tool == "Bash"]
    reasons = list(_stated_needs(" ".join(words(front.get("compatibility")))))
    for requires in _requirements(front):
        tools += words(requires.get("bins"))
        programs += words(requires.get("bins"))
        for key, need in (("env", "a login or setting"), ("config", "the host's configuration")):
            reasons += [f"it needs {need} ({name})" for name in words(requires.get(key))]
    for need, names in _SHUT_OUT.items():
        reasons += [f"it needs {need} ({tool})" for tool in tools if names.fullmatch(tool)]
    for program in filter(_PROGRAM.fullmatch, programs):
        if not await has(program):
            reasons.append(f"the sandbox lacks the program {program}")
    return list(dict.fromkeys(reasons))


def _stated_needs(compatibility: str) -> Iterator[str]:
    for clause in re.split(r"[.;]\s", compatibility):
        if _OUTSIDE.search(clause) and not _DENIAL.search(clause):
            yield f"its compatibility field says: {clause}"


def _requirements(front: dict[str, Any]) -> list[dict[str, Any]]:
    """Hosts keep a `requires` table at the top, in `metadata`, or under their own name there."""
    metadata = table(front.get("metadata"))
    return [table(table(each).get("requires")) for each in (front, metadata, *metadata.values())]
