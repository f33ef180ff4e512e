"""Reads bash without running it."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from attrs import frozen

from .spec import require_library

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_WRAPPERS = {"timeout", "time", "nice", "nohup", "stdbuf", "env", "exec", "xargs"}
_WRAPPER_OPTION = re.compile(r"-.*|[\d.]+[smhd]?|\w+=.*|\{\}", re.DOTALL)
# For these, exit status 1 is an answer: no match, or a difference.
_SEARCH = re.compile(r"(grep|rg|egrep|fgrep|find|diff|test|\[|git diff|git grep)( |$)")


@frozen
class Script:
    source: bytes
    root: Node

    @classmethod
    def parse(cls, text: str) -> Script:
        source = text.encode(errors="replace")
        return cls(source, _parser().parse(source).root_node)

    def nodes(self, *kinds: str) -> Iterator[Node]:
        """In the order of the text."""
        ahead = [self.root]
        while ahead:
            node = ahead.pop()
            if node.type in kinds:
                yield node
            ahead += reversed(node.children)

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def commands(self) -> list[list[str]]:
        """The words of each simple command, unquoted, without leading assignments."""
        return [self._words(node) for node in self.nodes("command", "test_command")]

    def functions(self) -> set[str]:
        names = (node.child_by_field_name("name") for node in self.nodes("function_definition"))
        return {self.text(name) for name in names if name}

    def _words(self, node: Node) -> list[str]:
        if node.type == "test_command":
            return self.text(node).split()
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        return [_unquoted(self.text(part)) for part in parts]


def unwrapped(words: list[str]) -> list[str]:
    """The command that one such as `timeout 5 grep x` runs."""
    while words and words[0] in _WRAPPERS:
        words = words[1:]
        while words and _WRAPPER_OPTION.fullmatch(words[0]):
            words = words[1:]
    return words


def succeeded(command: str, status: int | None) -> bool:
    """Whether a command worked, as Claude Code judges it."""
    if status != 1:
        return status == 0
    script = Script.parse(command)
    inner = [node.byte_range for node in script.nodes("command_substitution")]
    outer = [
        words
        for node, words in zip(
            script.nodes("command", "test_command"), script.commands(), strict=True
        )
        if not any(start <= node.start_byte < end for start, end in inner)
    ]
    return bool(outer and _SEARCH.match(" ".join(unwrapped(outer[-1]))))


def _unquoted(word: str) -> str:
    try:
        return " ".join(shlex.split(word))
    except ValueError:
        return word


@cache
def _parser() -> Parser:
    """Imported late, so that `study init` and `study report` need no extra."""
    require_library("tree_sitter")
    require_library("tree_sitter_bash")
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))
