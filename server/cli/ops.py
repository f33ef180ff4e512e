"""`anthill ops`: one subcommand for each of the operator's methods."""

import json
import re
from contextlib import suppress
from functools import partial
from math import isfinite
from pathlib import Path
from shlex import quote
from typing import Any

import click
import trio

from ...protocol.client import Refusal, connect
from ...protocol.methods import METHODS, Method
from ...protocol.schemas import Schema, params_schema
from ...protocol.times import DAY, HOUR
from ..terminal import printable, run
from .operator_key import is_local, operator_key, operator_options
from .ops_output import print_result

_PREFIX = "anthill_ops_"
_PATIENCE_SECONDS = 30
_TYPES = {"integer": click.INT, "number": click.FLOAT}
_UNITS = {"s": 1, "m": 60, "min": 60, "h": HOUR, "d": DAY}
_AMOUNT = r"(\d+(?:\.\d+)?) ?(s|min|m|h|d) ?"


class _Duration(click.ParamType[float]):
    name = "duration"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        text = str(value).strip().lower()
        if re.fullmatch(f"({_AMOUNT})+", text):
            return sum(float(amount) * _UNITS[unit] for amount, unit in re.findall(_AMOUNT, text))
        with suppress(ValueError):
            if isfinite(seconds := float(text)):
                return seconds
        self.fail("write it as seconds, or as in 90s, 20m, 1h30m or 2d.", param, ctx)


class _Refused(click.ClickException):
    """A refusal, in which a parameter has the name that it has on the command line."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal
        self._context = click.get_current_context()

    def format_message(self) -> str:
        details = self.refusal.details
        words = " ".join(map(self._explain, details.get("faults", []))) or self.message
        return printable(f"{words} Add --{details['needs']}." if "needs" in details else words)

    def _explain(self, fault: dict[str, Any]) -> str:
        names = {
            param.name: param.opts[0]
            if isinstance(param, click.Option)
            else param.human_readable_name
            for param in self._context.command.params
        }
        name = names.get(fault["field"], fault["field"])
        return f"{name}: {fault['problem']}." if name else f"{fault['problem']}."


def _subcommand(method: Method) -> click.Command:
    action, asks = method.name.removeprefix(_PREFIX), method.effect == "irreversible"
    schema = params_schema(method, with_key=False)
    fields: dict[str, Schema] = schema["properties"]
    required: list[str] = schema["required"]
    arguments = [name for name in required if fields[name]["type"] != "boolean"]

    @click.command(
        action.replace("_", "-"),
        help=method.description,
        short_help=method.description,
        epilog="\n\n".join(f"{name.upper()}: {_help(name, fields[name])}" for name in arguments),
        params=[
            click.Argument([name], type=_type(name, field))
            if name in arguments
            else _option(name, field, is_required=name in required)
            for name, field in fields.items()
        ],
    )
    @operator_options
    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @click.option("--yes", is_flag=True, help="Do not ask first.", hidden=not asks)
    def call(
        url: str, data: Path, key_file: Path | None, as_json: bool, yes: bool, **params: Any
    ) -> None:
        key = operator_key(url, data, key_file)
        given = {name: value for name, value in params.items() if value is not None}
        for name in set(required) - set(given):  # click lets a pair of flags go with neither
            raise click.UsageError(f"Give --{name} or --no-{name}.")
        if asks and not yes:
            result = _send_confirmed(url, key, action, given)
        else:
            result = _send(url, key, method.name, given)
        if as_json:
            click.echo(json.dumps(result, indent=2))
            return
        if "csv" in result:
            click.echo(result["csv"].encode(), nl=False)  # as bytes, so that no locale alters it
            return
        print_result(result)
        if action == "open":
            _print_entry_command(url, key, result["tournament_id"])

    return call


def _send_confirmed(url: str, key: str, action: str, params: dict[str, Any]) -> dict[str, Any]:
    """Shows the preview and asks. If things change before the answer, it asks again."""
    preview = _send(url, key, f"{_PREFIX}preview", {"action": action, "params": params})["summary"]
    while True:
        click.echo(printable(preview), err=True)
        click.confirm("This cannot be undone. Go on?", abort=True, err=True)
        try:
            return _send(url, key, _PREFIX + action, params | {"previewed": preview})
        except _Refused as refused:
            if refused.refusal.reason != "preview_changed":
                raise
            click.echo(f"{refused.refusal.message} This is what it would do now:", err=True)
            preview = refused.refusal.details["preview"]


def _print_entry_command(url: str, key: str, tournament_id: str) -> None:
    found = _send(url, key, f"{_PREFIX}tournaments", {"search": tournament_id})
    options = found["tournaments"][0]["play_options"]
    public_url = _send(url, key, "anthill_about", {})["public_url"]
    click.echo("Each entrant runs this, with a --name and a --strategy or --model of their own:")
    click.echo(printable(f"  anthill play --url {quote(public_url or url)} {options}"))
    if is_local(public_url or url):
        click.echo("On other machines, they need this one's address in --url.")


def _send(url: str, key: str, method: str, params: dict[str, Any]) -> dict[str, Any]:
    """Makes one call. It is not retried through an outage, as an action must not happen late."""

    async def send() -> Any:
        async with connect(url, key) as client:
            with trio.move_on_after(_PATIENCE_SECONDS):
                try:
                    return await client.call_raw(method, params, waits_out=["rate_limited"])
                except Refusal as refusal:
                    raise _Refused(refusal) from None
        message = "The arena stopped answering. If this was an action, see `anthill ops log`."
        raise click.ClickException(message)

    return run(send)


def _type(name: str, field: Schema) -> click.ParamType[Any]:
    if "enum" in field:
        return click.Choice(field["enum"])
    return _Duration() if name == "seconds" else _TYPES.get(field["type"], click.STRING)


def _help(name: str, field: Schema) -> str:
    description: str = field["description"]
    return f"{description} Or with units, as in 20m or 1h30m." if name == "seconds" else description


def _option(name: str, field: Schema, *, is_required: bool) -> click.Option:
    flag, text, default = name.replace("_", "-"), _help(name, field), field.get("default")
    if field["type"] != "boolean":
        kind = _type(name, field)
        return click.Option([f"--{flag}"], type=kind, default=default, show_default=True, help=text)
    text = f"{text}  [required]" if is_required else text
    return click.Option([f"--{flag}/--no-{flag}"], default=default, show_default=True, help=text)


def _resume(pause: click.Command) -> click.Command:
    assert pause.callback is not None
    return click.Command(
        "resume",
        help="Let every deadline run on from where a pause stopped it.",
        params=[param for param in pause.params if param.name != "paused"],
        callback=partial(pause.callback, paused=False),
    )


@click.group(commands=[_subcommand(m) for m in METHODS.values() if m.access == "operator"])
def command() -> None:
    """Act as the operator. Whatever changes something is logged, with its --reason.

    Example: anthill ops open trust 20m --preset class --data /var/lib/anthill
    """


command.add_command(_resume(command.commands["pause"]))
