"""`anthill ops`: one subcommand for each of the operator's methods."""

import json
from pathlib import Path
from typing import Any

import click
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ...protocol.client import connect
from ..operations import Field, Operation, operations
from ..terminal import printable, run
from .operator_key import operator_key, operator_options

_TYPES = {"integer": click.INT, "number": click.FLOAT}
_GAME_COLUMNS = ("game_id", "game", "tournament_id", "state", "started_at")
_UNWRAPPED = 100_000


def _subcommand(operation: Operation) -> click.Command:
    @click.command(
        operation.name,
        help=operation.description,
        short_help=operation.description,
        epilog=_explain_arguments(operation.fields),
        params=[_parameter(field) for field in operation.fields],
    )
    @operator_options
    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @click.option("--yes", is_flag=True, help="Do not ask first.", hidden=not _asks(operation))
    def call(
        url: str, data: Path, key_file: Path | None, as_json: bool, yes: bool, **params: Any
    ) -> None:
        key = operator_key(url, data, key_file)
        given = {name: value for name, value in params.items() if value is not None}
        _check(operation, given)
        if _asks(operation) and not yes:
            _confirm(operation, given)

        async def send() -> Any:
            async with connect(url, key) as client:
                return await client.call_raw(operation.method, given)

        result = run(send)
        if as_json:
            click.echo(json.dumps(result, indent=2))
        else:
            _print(result)

    return call


def _asks(operation: Operation) -> bool:
    return operation.effect == "irreversible"


def _is_argument(field: Field) -> bool:
    return field.required and field.type != "boolean"


def _parameter(field: Field) -> click.Parameter:
    kind = click.Choice(field.choices) if field.choices else _TYPES.get(field.type, click.STRING)
    if _is_argument(field):
        return click.Argument([field.name], type=kind)
    flag, text = field.name.replace("_", "-"), field.description
    if field.type == "boolean":
        names = [f"--{flag}/--no-{flag}"]
        if field.required:
            return click.Option(names, default=None, help=f"{text}  [required]")
        return click.Option(names, default=field.default, show_default=True, help=text)
    return click.Option(
        [f"--{flag}"], type=kind, default=field.default, show_default=True, help=text
    )


def _explain_arguments(fields: list[Field]) -> str:
    return "\n\n".join(f"{f.name.upper()}: {f.description}" for f in fields if _is_argument(f))


def _check(operation: Operation, given: dict[str, Any]) -> None:
    """What click lets through: a pair of flags with neither given."""
    for field in operation.fields:
        if field.required and field.name not in given:
            raise click.UsageError(f"Give --{field.name} or --no-{field.name}.")


def _confirm(operation: Operation, given: dict[str, Any]) -> None:
    click.echo(operation.description, err=True)
    for name, value in given.items():
        click.echo(f"  {name}: {_words(value)}", err=True)
    click.confirm("This cannot be undone. Go on?", abort=True, err=True)


def _print(result: dict[str, Any]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _UNWRAPPED
    parts: list[RenderableType] = []
    for name, value in result.items():
        if value and isinstance(value, list) and isinstance(value[0], dict):
            parts += [Text(f"{name}:"), _table([_brief(row) for row in value])]
        else:
            parts.append(Text(f"{name}: {_words(value)}"))
    console.print(Group(*parts) if parts else "Done.")


def _brief(row: dict[str, Any]) -> dict[str, Any]:
    """A game's heading is too wide for a terminal."""
    if "players" not in row:
        return row
    names = [player["name"] for player in row["players"]]
    return {column: row[column] for column in _GAME_COLUMNS} | {"players": names}


def _table(rows: list[dict[str, Any]]) -> Table:
    table = Table(box=None)
    for column in rows[0]:
        table.add_column(column, overflow="fold")
    for row in rows:
        table.add_row(*(Text(_words(value)) for value in row.values()))
    return table


def _words(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{_words(key)}={_words(item)}" for key, item in value.items()) or "-"
        case list():
            return ", ".join(map(_words, value)) or "-"
        case _:
            return "-" if value is None else printable(str(value))


@click.group(commands=[_subcommand(operation) for operation in operations()])
def command() -> None:
    """Act as the operator. Whatever changes something is logged, with its --reason.

    Example: anthill ops suspend Ada --reason "feeds wins" --data /var/lib/anthill
    """
