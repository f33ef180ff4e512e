from tests.support.players import arena  # noqa: F401
