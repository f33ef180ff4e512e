import pytest

from tests.support.players import arena, invoke, rows  # noqa: F401


@pytest.fixture
def play(arena, tmp_path, monkeypatch):  # noqa: F811
    """`anthill play` in an empty folder. Its result has the saved `turns` too."""
    monkeypatch.chdir(tmp_path)

    def play(*arguments, url=arena.url):
        done = invoke("play", "--url", url, "--key-file", "key", "--save", "turns", *arguments)
        done.turns = rows(tmp_path / "turns") if (tmp_path / "turns").exists() else []
        return done

    return play
