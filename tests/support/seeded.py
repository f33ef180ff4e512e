"""The `anthill` command, in which a file named `next-seed` gives the next game its seed."""

import sys
from functools import partial
from pathlib import Path

from anthill.actors.environment import Environment, seed_from_the_system
from anthill.server.cli import main, serve

COMMAND = sys.executable, "-P", __file__
NEXT_SEED = Path("next-seed")


def new_seed(game, table_code):
    if not NEXT_SEED.exists():
        return seed_from_the_system(game, table_code)
    seed = NEXT_SEED.read_bytes()
    NEXT_SEED.unlink()
    return seed


if __name__ == "__main__":
    serve.Environment = partial(Environment, new_seed=new_seed)
    sys.argv[0] = str(Path(sys.executable).with_name("anthill"))  # pages show it in commands
    main()
