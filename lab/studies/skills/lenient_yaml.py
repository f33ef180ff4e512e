"""Reads YAML as the hosts of skills do. It needs the `models` extra, so import it late."""

import re
from contextlib import suppress

import yaml

_TOP_KEY = re.compile(r"^(?=[\w-]+:)", re.MULTILINE)
_ENCLOSED = r"""(?:\[.*\]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\n]|'')*+')"""
# A `key: value` whose value is plain text, even if it opens with quotes or brackets.
_PLAIN_VALUE = re.compile(
    rf"""^([ \t]*(?:- )?)([\w-]+:)[ \t]+((?![|>"'{{\[ \t]).*|{_ENCLOSED}[ \t]*[^\s#,].*)$""",
    re.MULTILINE,
)


class _PlainLoader(yaml.BaseLoader):
    """Every scalar is text, so `name: no` stays "no". Aliases could make a small file huge."""

    def compose_node(self, parent: yaml.Node | None, index: int) -> yaml.Node | None:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError("aliases are not supported")
        return super().compose_node(parent, index)


def read_yaml(text: str) -> object:
    """Raises `ValueError`."""
    try:
        with suppress(yaml.YAMLError):
            return yaml.load(text, _PlainLoader)
        # Key by key, so that a fault in the description cannot change what the hooks say.
        return yaml.load("".join(map(_mended, _TOP_KEY.split(text))), _PlainLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(error) from None


def _mended(text: str) -> str:
    """Hosts accept an unquoted colon, and skills rely on it. As a block, such a value is valid."""
    with suppress(yaml.YAMLError):
        yaml.load(text, _PlainLoader)
        return text
    return _PLAIN_VALUE.sub(
        lambda line: f"{line[1]}{line[2]} >-\n{' ' * len(line[1])} {line[3]}", text
    )
