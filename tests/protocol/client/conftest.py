from tests.players import arena  # noqa: F401
