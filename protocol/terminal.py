"""What the commands of the server and of the lab share."""

INTERRUPTED = 130


def printable(text: str) -> str:
    """Text from elsewhere, made unable to control the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
