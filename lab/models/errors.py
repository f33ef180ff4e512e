"""Why a model gave no reply."""

from .conversation import Reply


class ModelError(Exception):
    """The model gave no reply. The message says why, and never holds the key."""


class ContextOverflow(ModelError):
    """The conversation is longer than the model can read. Its provider is not at fault."""


class ToolsUnsupported(ModelError):
    """The model or its server takes no tools."""


class Unavailable(ModelError):
    """A rate limit, an outage or a hang: the same request may work later."""

    def __init__(self, reason: str, retry_after_s: float = 0, broken: Reply | None = None) -> None:
        super().__init__(reason)
        self.retry_after_s = retry_after_s
        self.broken = broken  # a reply that is of no use, but may have been billed
