"""Rewrites a grader so that a failure on any line, or at the head of a pipe, fails the whole.

`bash -e -o pipefail` is not enough. It lets a line such as `! grep x f` or `a && b` fail unnoticed,
and it fails `a | grep -q x` and `a | head` whenever the reader is the first to finish.
"""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING

from ..shell import Script

if TYPE_CHECKING:
    from tree_sitter import Node

_READS_STATUS = re.compile(r"\$\{?(\?|PIPESTATUS)")
_GREP, _HEAD = re.compile(r"([ef]?grep|rg)\b"), re.compile(r"head\b")
_STOP_IF_FAILED = "case $?$- in 0*) ;; *e*) exit;; esac; "  # `set +e` turns this off too
_STOP_IF_FAILED_WITHOUT_E = "case $? in 0) ;; *) exit;; esac; "
_TEST = re.compile(r"(\[\[?|test) ")
_SETS_UP = re.compile(r"(\.|source|export|unset|set) ")
_NAME_THE_LINE = """trap '[ $? = 0 ] || echo "The grader failed at $_grader_line" >&2' EXIT; """
_LONGEST_SHOWN = 200


def strict(command: str) -> str:
    """Adds no lines, so that bash's errors keep their line numbers."""
    script = Script.parse(command)
    reads_status = bool(_READS_STATUS.search(command))
    stop = _STOP_IF_FAILED_WITHOUT_E if reads_status else _STOP_IF_FAILED
    inserts = [] if reads_status else [(0, "set -e; ")]
    statements = [each for each in script.root.named_children if each.type != "comment"]
    # Nothing may come between a statement and one that reads its status, so they fail as one.
    groups: list[list[Node]] = []
    for statement in statements:
        if groups and _READS_STATUS.search(_first_line(script, statement)):
            groups[-1].append(statement)
        else:
            groups.append([statement])
    if len(statements) > 1:
        inserts.append((0, f"{_NAME_THE_LINE}{_label(script, groups[0])}"))
    for group in groups:
        statement = group[0]
        if _READS_STATUS.search(_first_line(script, statement)):
            continue
        pipes = _pipes(statement)
        # A pipe that ends in grep is a search of the output, and grep gives its verdict.
        pipefail = pipes and not any(_GREP.match(script.text(pipe[-1])) for pipe in pipes)
        option = "" if "pipefail" in command else f"set {'-' if pipefail else '+'}o pipefail; "
        label = "" if group is groups[0] else _label(script, group)
        inserts.append((statement.start_byte, stop + label + option))
        if len(group) == 1 and group is not groups[-1] and _is_guard(script, statement):
            test_end = statement.children[0].end_byte
            inserts += [(statement.start_byte, "if "), (test_end, "; then :")]
            inserts.append((statement.end_byte, "; fi"))
        for reader in (each for pipe in pipes if pipefail for each in pipe):
            if _HEAD.match(script.text(reader)):
                inserts += [(reader.start_byte, "{ "), (reader.end_byte, "; cat >/dev/null; }")]
    source = script.source
    inserts.sort(key=lambda insert: insert[0])
    for offset, text in reversed(inserts):
        source = source[:offset] + text.encode() + source[offset:]
    return source.decode()


def _label(script: Script, statements: list[Node]) -> str:
    text = " ".join("; ".join(map(script.text, statements)).split())[:_LONGEST_SHOWN]
    line = script.source.count(b"\n", 0, statements[0].start_byte) + 1
    return f"_grader_line={shlex.quote(f'line {line}: {text}')}; "


def _is_guard(script: Script, statement: Node) -> bool:
    """Whether it is like `[ -f env.sh ] && . ./env.sh`, which only sets the shell up if it can."""
    if statement.type != "list" or len(statement.children) != 3:
        return False
    test, operator, action = statement.children
    sets_up = action.type == "variable_assignment" or _SETS_UP.match(script.text(action))
    is_test = test.type in ("command", "test_command") and _TEST.match(script.text(test))
    return bool(is_test and operator.type == "&&" and sets_up)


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
