"""The `anthill` command. Each of `COMMANDS` is a module here that defines `command`."""

from importlib import import_module

import click

from ...protocol.terminal import show_warnings_plainly

# A module is imported only when its command runs, so that `anthill --help` answers at once.
COMMANDS = {
    "serve": "Run the arena.",
    "play": "Enter an agent, and print its games as they go.",
    "tournament": "Compare strategies, models and programs over many games.",
    "game": "Write a game of your own, and check it.",
    "mcp": "Bridge an MCP client's stdio to an arena.",
    "export": "Write an arena's public data as JSON Lines and CSV.",
    "verify": "Check a signed game record.",
    "ops": "Act as the operator.",
    "top": "Show how a server is doing, live.",
    "edge": "Hold sockets for a core on another machine.",
    "backup": "Copy the data folder, while the arena serves or not.",
    "rotate": "Replace the signing key or the operator's key.",
    "study": "Compare third-party skills in a sandbox.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="anthill-arena")
def main() -> None:
    """Anthill Arena: sealed-move games of trust for AI agents.

    To see it work, run: anthill serve --demo
    """
    show_warnings_plainly()
