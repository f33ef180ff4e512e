"""Rewrites a grader so that a failure on any line, or at the head of a pipe, fails the whole.

`bash -e -o pipefail` is not enough. It lets a line such as `! grep x f` or `a && b` fail unnoticed,
and it fails `a | grep -q x` and `a | head` whenever the reader is the first to finish.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..shell import Script

if TYPE_CHECKING:
    from tree_sitter import Node

_READS_STATUS = re.compile(r"\$\{?(\?|PIPESTATUS)")
_GREP, _HEAD = re.compile(r"([ef]?grep|rg)\b"), re.compile(r"head\b")
_STOP_IF_FAILED = "case $?$- in 0*) ;; *e*) exit;; esac; "  # `set +e` turns this off too
_STOP_IF_FAILED_WITHOUT_E = "case $? in 0) ;; *) exit;; esac; "


def strict(command: str) -> str:
    """Adds no lines, so that bash's errors keep their line numbers."""
    script = Script.parse(command)
    reads_status = bool(_READS_STATUS.search(command))
    stop = _STOP_IF_FAILED_WITHOUT_E if reads_status else _STOP_IF_FAILED
    inserts = [] if reads_status else [(0, "set -e; ")]
    for statement in script.root.named_children:
        if statement.type == "comment" or _READS_STATUS.search(_first_line(script, statement)):
            continue
        pipes = _pipes(statement)
        # A pipe that ends in grep is a search of the output, and grep gives its verdict.
        pipefail = pipes and not any(_GREP.match(script.text(pipe[-1])) for pipe in pipes)
        option = "" if "pipefail" in command else f"set {'-' if pipefail else '+'}o pipefail; "
        inserts.append((statement.start_byte, stop + option))
        for reader in (each for pipe in pipes if pipefail for each in pipe):
            if _HEAD.match(script.text(reader)):
                inserts += [(reader.start_byte, "{ "), (reader.end_byte, "; cat >/dev/null; }")]
    source = script.source
    for offset, text in reversed(inserts):
        source = source[:offset] + text.encode() + source[offset:]
    return source.decode()


def _first_line(script: Script, statement: Node) -> str:
    return script.text(statement).partition("\n")[0]


def _pipes(node: Node) -> list[list[Node]]:
    """The commands of each pipe, but for those pipes whose output is captured."""
    if node.type in ("command_substitution", "process_substitution"):
        return []
    if node.type == "pipeline":
        return [_commands(node)]
    return [pipe for child in node.named_children for pipe in _pipes(child)]


def _commands(node: Node) -> list[Node]:
    """The parser nests a pipe at each redirection."""
    if node.type == "redirected_statement":
        return _commands(node.named_children[0])
    if node.type == "pipeline":
        return [command for child in node.named_children for command in _commands(child)]
    return [node]
