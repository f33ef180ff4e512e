"""Finds the plain cases of a skill that depends on what the walls shut out.

A skill that is wrongly excluded is never tested, so a doubtful case is let through. The runs then
show whether it meets a wall: see `walls`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...sandbox import Sandbox
from ..shell import Script, unwrapped
from ..toolchain import lacking
from .skill import Skill, items, table, words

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
_EVERYDAY = ("cat", "git", "grep", "ls", "npm", "pytest")
_SHELLS = ("bash", "sh", "shell", "zsh")
_FETCHERS = ("curl", "wget")
_TOOL = re.compile(r"([\w*-]+)(?:\(\s*([^\s:*)]*)[^)]*\))?")  # Read, or Bash(git add:*)
_PROGRAM = re.compile(r"\w[\w.+-]*")
_PACKAGE = re.compile(r"((?:@[\w.-]+/)?\w[\w.-]*)(?:\[.*\])?\s*(?:[<>=~!@^(].*)?")
_SECRET = r"(?-i:\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN|SECRET|PASSWORD)\b)"
_OUTSIDE = re.compile(
    r"\b(internet|network (access|connect\w+)|api[ _-]?(key|token)|access token|credentials"
    rf"|log-?in|mcp server|docker|kubectl|sudo)|{_SECRET}",
    re.IGNORECASE,
)
_NEEDED = re.compile(
    r"\b(internet (access|connect\w+)|network (access|connect\w+)|api[ _-]?(key|token)"
    rf"|access token|mcp( server)?\b|(be|is) (logged|signed) in|({_SERVICE})\b)|{_SECRET}",
    re.IGNORECASE,
)
_DEMAND = re.compile(
    r"^\W*((this|the) skill |it |setup |you( will|'ll)? )?(requires?|needs?|must (have|be|set))\b"
    r"|\b(must be (set|installed|configured|authenticated|running)|(is|are) required)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(no|not|never|without|offline|optional\w*|if|when|unless|otherwise|fall\w* ?back"
    r"|instead|alternativ\w+|recommended|prefer\w*|example|e\.g)\b|n't",
    re.IGNORECASE,
)
_FALLBACK = re.compile(
    r"\b(fall\w*[ -]?back|otherwise|optional\w*|unavailable|if (\S+ ){0,6}(available|installed"
    r"|present|missing)|(not|n't) (available|installed))\b",
    re.IGNORECASE,
)
_REQUIREMENTS_HEADING = re.compile(r"#+ *(prerequisites?|requirements|required)\b", re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*(`{3,}+)(\w*+!?)[^\n]*+\n(.*?)^[ \t]*\1", re.DOTALL | re.MULTILINE)
_REMOTE = re.compile(r"https?://(?!localhost|127\.|0\.0\.0\.0|[\w.]*example\.)")
_PIP_INSTALL = re.compile(r"^[^#\n]*?\bpip3? install (?:-\S+ )*[\"']?(\w[\w.-]*\w).*", re.MULTILINE)
_ORDERS_SUBAGENTS = re.compile(r"[\W\d]*(?:Dispatch|Spawn|Launch)(?: [\w-]+){0,3} (sub-?agent)")
_USES_TOOL = r"\b(use|call|run|with|via|using)( the)? `?{}\b"
_ORDERS_THE_WEB = re.compile(
    r"(?:^[\W\d]*|[:,]\W*|\b(?:must|always|then|and) )(?P<order>"
    r"(?:search|browse|research|query) (?:the (?:web|internet)|online|google)\b"
    r"|look up(?: [\w'-]+){0,6} (?:online|on the (?:web|internet)|on(?: [\w'-]+){1,2} website)\b"
    r"|(?:use|run|do|perform|conduct)(?: \w+){0,2} web[ _-]?(?:search|fetch|research)"
    r"|(?:fetch|scrape|crawl|download)(?: [\w'-]+){0,5} (?:URLs?|web ?(?:pages?|sites?))\b(?!-))",
    re.IGNORECASE,
)


async def missing_needs(skill: Skill, sandbox: Sandbox) -> list[str]:
    """A reason for each need that `sandbox` cannot meet."""
    front, compatibility = skill.front_matter, _joined(skill.front_matter.get("compatibility"))
    sentences = _sentences(f"{compatibility}\n{skill.description}\n{skill.body}")

    def has_fallback(name: str) -> bool:
        named = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        if name.startswith("mcp__"):
            named = re.compile(rf"{re.escape(name)}|\bMCP\b")
        return any(named.search(each) and _FALLBACK.search(each) for each in sentences)

    allowed = _TOOL.findall(_joined(front.get("allowed-tools")))
    tools = [program if tool == "Bash" else tool for tool, program in allowed]
    tools = [tool for tool in tools if tool and not has_fallback(tool)]
    programs = [each for _, each in allowed if each in tools and each not in _FETCHERS]
    reasons = [
        f"its compatibility field says: {clause}"
        for clause in _sentences(compatibility)
        if _OUTSIDE.search(clause) and not _HEDGE.search(clause)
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
    main = [name for name in _main_program(skill) if not has_fallback(name)]
    for name in await lacking(sandbox, "program", main):
        reasons.append(f"the sandbox lacks the program {name}")
    wanted = [name for name in packages + _main_package(skill) if not has_fallback(name)]
    for name in await lacking(sandbox, "package", wanted):
        reasons.append(f"the sandbox lacks its dependency {name}, which `packages` may supply")
    reasons += [reason for name, reason in _needs_in_body(skill) if not has_fallback(name)]
    return list(dict.fromkeys(reasons))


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


def _needs_in_body(skill: Skill) -> Iterator[tuple[str, str]]:
    """What is needed, and the reason."""
    under_requirements = False
    for sentence in _sentences(_FENCE.sub("", skill.body)):
        if sentence.startswith("#"):
            under_requirements = bool(_REQUIREMENTS_HEADING.match(sentence))
        if _HEDGE.search(sentence):
            continue
        said = f"its text says: {sentence[:160]}"
        if (under_requirements or _DEMAND.search(sentence)) and (need := _NEEDED.search(sentence)):
            yield need[0], said
        if need := re.search(_USES_TOOL.format(r"(WebFetch|WebSearch|mcp__\w+)"), sentence, re.I):
            yield need[3], said
        elif not sentence.startswith(("#", "|")) and (need := _ORDERS_THE_WEB.search(sentence)):
            yield need["order"], said
        if need := _ORDERS_SUBAGENTS.match(sentence):
            yield need[1], f"it needs subagents ({said})"
        if re.search(r"\b(must|always)\b.{0,200}AskUserQuestion", sentence, re.IGNORECASE):
            yield "AskUserQuestion", f"it needs a person to ask ({said})"
    commands = _commands_in(skill.body)
    outside = [each[0] for each in commands if _reaches_outside(each)]
    logs_in = re.search(rf"{_SECRET}|\b({_SERVICE}) (auth|login|configure)\b", skill.body)
    if outside and (logs_in or 2 * len(outside) > len(commands) > 1):
        yield outside[0], f"its commands need a live service ({outside[0]})"


def _main_program(skill: Skill) -> list[str]:
    """The one that most of its shell examples call, if there is one and nothing can replace it."""
    fenced = [code for _, language, code in _FENCE.findall(skill.body) if language in _SHELLS]
    commands = [each for code in fenced for each in Script.parse(code).commands()]
    replaceable = {name.rpartition("/")[2] for name in skill.files}.union(*_ALTERNATIVES, _FETCHERS)
    # One that only wraps an everyday command, as in `quietly git log`, can be left out.
    calls = [each[1] if each[1:] and each[1] in _EVERYDAY else each[0] for each in commands]
    return [
        name
        for name, count in Counter(calls).most_common(1)
        if count >= 3 and 2 * count > len(calls)
        if _PROGRAM.fullmatch(name) and name not in replaceable
    ]


def _main_package(skill: Skill) -> list[str]:
    """The one that it is named after or installs first, if its examples or scripts import that."""
    install = _PIP_INSTALL.search(skill.body)
    names = [skill.name, install[1]] if install and not _HEDGE.search(install[0]) else [skill.name]
    scripts = {name: entry for name, entry in skill.files.items() if name.endswith(".py")}
    code = "\n".join([skill.body, *(it.data.decode(errors="replace") for it in scripts.values())])
    own = {part.removesuffix(".py") for path in scripts for part in path.split("/")}
    return [
        name
        for name in names
        if (module := name.replace("-", "_")) not in own
        and re.search(rf"(?m)^(import|from) {re.escape(module)}\b", code)
    ]


def _commands_in(body: str) -> list[list[str]]:
    shells = ("", "!", *_SHELLS)
    fenced = [code for _, language, code in _FENCE.findall(body) if language in shells]
    prose = [each for each in _sentences(_FENCE.sub("", body)) if not _HEDGE.search(each)]
    inline = [code for each in prose for code in re.findall(r"`(\w[\w.-]* [^`]+)`", each)]
    commands = [each for code in fenced + inline for each in Script.parse(code).commands()]
    return list(filter(None, map(unwrapped, commands)))


def _reaches_outside(command: list[str]) -> bool:
    if command[0] in _FETCHERS:
        return any(map(_REMOTE.match, command))
    return bool(re.fullmatch(_SERVICE, command[0]))


def _sentences(text: str) -> list[str]:
    return [each.strip() for each in re.split(r"(?<!e\.g)\.\s|\n", text) if each.strip()]


def _joined(value: object) -> str:
    return " ".join(words(value))
