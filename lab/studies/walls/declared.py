"""The needs that a skill's front matter declares, and that a sandbox cannot meet."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen

from ...sandbox import Sandbox
from ..plan import StudyPlan
from ..skills.skill import Skill, items, table, words
from ..spec import Arm
from ..toolchain import lacking

_SERVICE = r"gh|glab|aws|az|gcloud|gsutil|kubectl|helm|ssh|scp|heroku|vercel|netlify|flyctl"
_SYSTEM = r"sudo|systemctl|service|docker|podman|crontab"
_SHUT_OUT = {
    "a live service": re.compile(rf"mcp__.*|{_SERVICE}"),
    "a running system to administer": re.compile(_SYSTEM),
}
# Any one of a group will do.
_ALTERNATIVES = (
    {"python", "python3", "py"},
    {"pip", "pip3", "uv", "pipx", "poetry"},
    {"npm", "npx", "yarn", "pnpm", "bun", "bunx"},
    {"grep", "rg", "ag"},
    {"find", "fd"},
    {"bash", "sh", "zsh"},
)
_FETCHERS = ("curl", "wget")
_TOOL = re.compile(r"([\w*-]+)(?:\(\s*([^\s:*)]*)[^)]*\))?")  # Read, or Bash(git add:*)
_PROGRAM = re.compile(r"\w[\w.+-]*")
_PACKAGE = re.compile(r"((?:@[\w.-]+/)?\w[\w.-]*)(?:\[.*\])?\s*(?:[<>=~!@^(].*)?")
# The compatibility field is free text, so only a plain demand counts. The judge reads the rest.
_DEMAND = re.compile(
    r"(requires|needs|set) (?!.*\b(no|not|or|if|only|optional\w*)\b).*"
    r"\b(internet|network access|api key|mcp server|docker|kubectl|sudo|\w+_(key|token))\b",
    re.IGNORECASE,
)


@frozen
class Declared:
    """What can be told with no model: from the study file, and from each skill's front matter."""

    needs: dict[str, dict[str, str]]  # that the sandbox cannot meet, by arm and skill
    untestable: dict[str, str]  # the reason, by arm

    @classmethod
    async def of(cls, plan: StudyPlan, sandbox: Sandbox) -> "Declared":
        needs: dict[str, dict[str, str]] = {arm.name: {} for arm in plan.study.arms}
        untestable: dict[str, str] = {}
        for arm in plan.study.arms:
            skills = () if arm.testable else plan.skills.get(arm.name, ())
            for skill in skills:
                if reasons := await missing_needs(skill, sandbox):
                    needs[arm.name][skill.name] = "; ".join(reasons[:5])
            if reason := arm.untestable or exclusion(arm, skills, needs[arm.name]):
                untestable[arm.name] = reason
        return cls(needs, untestable)


async def missing_needs(skill: Skill, sandbox: Sandbox) -> list[str]:
    """A reason for each need that `sandbox` cannot meet."""
    front = skill.front_matter
    allowed = _TOOL.findall(_joined(front.get("allowed-tools")))
    tools = [program if tool == "Bash" else tool for tool, program in allowed]
    programs = [each for tool, each in allowed if tool == "Bash" and each not in _FETCHERS]
    reasons = [
        f"its compatibility field says: {sentence.rstrip('.')}"
        for sentence in _joined(front.get("compatibility")).split(". ")
        if _DEMAND.match(sentence)
    ]
    choices = [{program}.union(*(g for g in _ALTERNATIVES if program in g)) for program in programs]
    packages: list[str] = []
    for holder in _holders(front):
        requires = table(holder.get("requires"))
        bins = words(requires.get("bins"))
        tools += bins
        choices += [{name} for name in bins] + [set(words(requires.get("anyBins")))]
        packages += _packages(holder.get("dependencies"))
        reasons += _declared_needs(holder, requires)
    for need, names in _SHUT_OUT.items():
        reasons += [f"it needs {need} ({tool})" for tool in tools if names.fullmatch(tool)]
    for choice in choices:
        names = sorted(filter(_PROGRAM.fullmatch, choice))
        if names and await lacking(sandbox, "program", names) == names:
            reasons.append(f"the sandbox lacks the program {' or '.join(names)}")
    for name in await lacking(sandbox, "package", packages):
        reasons.append(f"the sandbox lacks its dependency {name}, which `packages` may supply")
    return list(dict.fromkeys(reasons))


def exclusion(arm: Arm, skills: Sequence[Skill], needs: Mapping[str, str]) -> str | None:
    """Why an arm can't be tested, given the unmet needs of its skills by their names.

    A skill that is only offered beside others, as a rival description, does not exclude its arm.
    """
    if not needs or (not arm.tell_to_load and len(needs) < len(skills)):
        return None
    return "; ".join(
        need if len(skills) == 1 else f"{name}: {need}" for name, need in needs.items()
    )


def _holders(front: dict[str, Any]) -> list[dict[str, Any]]:
    """Hosts keep requirements at the top, in `metadata`, or under their own name there."""
    metadata = front.get("metadata")
    if isinstance(metadata, str):
        with suppress(ValueError, RecursionError):
            metadata = json.loads(metadata)
    return [front, table(metadata), *map(table, table(metadata).values())]


def _declared_needs(holder: dict[str, Any], requires: dict[str, Any]) -> Iterator[str]:
    servers = [
        holder.get(key)
        for key in ("mcp-server", "mcp-servers", "mcp_servers", "requiresMcpServers")
    ]
    servers.append(table(holder.get("dependencies")).get("mcp"))
    for need, declared in (
        ("a live service", [requires.get("mcp"), *servers]),
        ("a login or setting", [requires.get("env"), holder.get("required_environment_variables")]),
        ("the host's configuration", [requires.get("config")]),
    ):
        for item in (item for value in declared for item in items(value)):
            fields = table(item)
            name = fields.get("name") or ", ".join(fields) or str(item)
            optional = fields.get("optional") == "true" or fields.get("required") == "false"
            if not optional and name.lower() not in ("none", "null", "false"):
                yield f"it needs {need} ({name})"


def _packages(declared: object) -> list[str]:
    """From a list, a line with commas, or a table of lists by package manager."""
    lists = [
        each for key, each in table(declared).items() if key not in ("optional", "skills", "mcp")
    ]
    entries = [item for value in lists or [declared] for item in items(value)]
    parts = [part for entry in entries if isinstance(entry, str) for part in entry.split(",")]
    found = [_PACKAGE.fullmatch(part.strip()) for part in parts if "optional" not in part]
    names = [each[1] for each in found if each and each[1][0] not in "0123456789"]
    return [name for name in names if name.lower() not in ("none", "null", "python", "node.js")]


def _joined(value: object) -> str:
    return " ".join(words(value))
