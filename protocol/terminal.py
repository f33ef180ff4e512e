"""What the commands of the server and of the lab share."""

import warnings

INTERRUPTED = 130


def printable(text: str) -> str:
    """Text from elsewhere, made unable to control the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def show_warnings_plainly() -> None:
    """A warning, such as that a model is deprecated, is shown without its place in the source."""

    def plain(message: Warning | str, *_: object, **__: object) -> str:
        return f"Warning: {printable(str(message))}\n"

    warnings.formatwarning = plain
