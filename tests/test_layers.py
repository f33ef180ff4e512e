import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["protocol", "store", "actors", "server"]


def imports(folder):
    """Each file under the folder, with the absolute name of each module that it imports."""
    for file in (ROOT / folder).rglob("*.py"):
        package = file.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) + 1 - node.level] if node.level else ()
                yield file, ".".join([*base, node.module or ""])


def offenders(folder, banned):
    return [(file.name, name) for file, name in imports(folder) if name.split(".")[0] in banned]


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_go_one_way(layer):
    assert offenders(layer, LAYERS[LAYERS.index(layer) + 1 :]) == []


def test_the_rules_have_no_clock_no_chance_and_no_io():
    assert offenders("protocol/games", {"trio", "time", "random", "secrets", "os", "pathlib"}) == []


def test_only_one_file_of_the_server_knows_the_websocket_library():
    assert {name for name, _ in offenders("server", {"trio_websocket"})} == {"websocket.py"}
