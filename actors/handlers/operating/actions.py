"""How an action is previewed, done once, and logged in the same transaction."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import attrs
import msgspec

from ....protocol import wire
from ....protocol.errors import Refusal
from ....protocol.methods import METHODS, method_of, ops
from ....protocol.methods.reading import refusal_of
from ....protocol.ops_results import Action, Actions, Outcome
from ....protocol.shapes import ShapeError, shape
from ....protocol.times import format_time
from ....store.reads import NO_LIMIT
from ....store.rows import ActionRow
from ...arena import Arena
from ...base.calls import Call
from ..registry import answers, handles
from ..watching import page

logger = logging.getLogger(__name__)
A = TypeVar("A", bound=ops.Action[Any])
F = TypeVar("F", bound=ops.Irreversible[Any])
# These say how an action is asked for, and not what it does.
_NOT_OF_THE_SUBJECT = ("reason", "request_id", "previewed")
# These methods return secrets, so the log does not keep their results.
_SECRET_RESULTS = (ops.TeamAgent, ops.NewKey, ops.Notes)


@attrs.frozen
class PreparedAction:
    """An action that has passed its checks: what it would hit, and how to do it.

    The operator agrees to the words of `preview`, so they must say all that matters.
    """

    preview: str
    carry_out: Callable[[], object]


_PREPARERS: dict[type, Callable[[Arena, Any], PreparedAction]] = {}


def action(method: type[A]) -> Callable[[Callable[[Arena, A], object]], object]:
    def register(act: Callable[[Arena, A], object]) -> object:
        return handles(method)(lambda arena, call, _: _act_once(arena, call, act))

    return register


def irreversible(method: type[F]) -> Callable[[Callable[[Arena, F], PreparedAction]], object]:
    """Registers an action that has a preview. The handler only checks, and changes nothing."""

    def register(prepare: Callable[[Arena, F], PreparedAction]) -> object:
        _PREPARERS[method] = prepare
        return action(method)(lambda arena, params: _carry_out(prepare(arena, params), params))

    return register


def _carry_out(prepared: PreparedAction, params: ops.Irreversible[Any]) -> object:
    if params.previewed not in (None, prepared.preview):
        message = "Things have changed since the preview, so nothing was done."
        raise Refusal("preview_changed", message, preview=prepared.preview)
    return prepared.carry_out()


def unchanged(why: str) -> Outcome:
    """The outcome of setting something to its present value. Scripts do that, so it is no error."""
    return Outcome(f"{why} Nothing changed.", changed=False)


def _subject(params: ops.Action[Any]) -> dict[str, Any]:
    given = attrs.asdict(params, recurse=False)
    return {name: value for name, value in given.items() if name not in _NOT_OF_THE_SUBJECT}


def _entry(arena: Arena, params: ops.Action[Any]) -> ActionRow:
    return ActionRow(
        number=None,
        at=arena.clock.utc(),
        method=method_of(params).name,
        params=wire.encode(_subject(params)).decode(),
        reason=params.reason,
        request_id=None if isinstance(params, ops.Notes) else params.request_id,  # safe to repeat
        result=None,
    )


def _earlier_result(arena: Arena, entry: ActionRow) -> str | None:
    """The result of the action that this one repeats, if it repeats one."""
    if entry.request_id is None:
        return None
    done = arena.unsaved_actions.get(entry.request_id) or arena.reads.action(entry.request_id)
    if done and (done.method, done.params) != (entry.method, entry.params):
        message = "That request_id was used for another action."
        raise Refusal("invalid_params", message, request_id=entry.request_id)
    if done and done.result is None:
        message = "That was done already. A key is shown only once: if it is lost, make another."
        raise Refusal("too_late", message)
    return done and done.result


def _act_once(arena: Arena, call: Call, act: Callable[[Arena, Any], object]) -> None:
    entry = _entry(arena, call.params)
    if earlier := _earlier_result(arena, entry):
        return arena.reply(call, msgspec.Raw(earlier))
    result = act(arena, call.params)
    if not isinstance(result, Outcome) or result.changed:
        if not isinstance(call.params, _SECRET_RESULTS):
            entry.result = wire.encode(result).decode()
        arena.writes.add(entry)
        if entry.request_id:
            arena.unsaved_actions[entry.request_id] = entry
            arena.journal.then(partial(arena.unsaved_actions.pop, entry.request_id))
        facts = {"method": entry.method, "params": _subject(call.params), "reason": entry.reason}
        arena.journal.then(partial(logger.info, "operator action", extra=facts))
    arena.reply(call, result)


@answers(ops.Preview)
def preview(arena: Arena, params: ops.Preview) -> Outcome:
    method = METHODS[f"anthill_ops_{params.action}"]
    try:
        planned: Any = shape(params.params, method.params)
    except ShapeError as error:
        raise refusal_of(error) from None
    if _earlier_result(arena, _entry(arena, planned)):
        return Outcome("That request_id has been done, and is not done again.", changed=False)
    return Outcome(_PREPARERS[method.params](arena, planned).preview, changed=False)


@answers(ops.Log)
def list_actions(arena: Arena, params: ops.Log) -> Actions:
    before = NO_LIMIT if params.before is None else params.before
    rows, more = page(lambda count: arena.reads.actions(before, count), params.limit)
    actions = [
        Action(
            number=row.number or 0,
            at=format_time(row.at),
            method=row.method,
            params=msgspec.json.decode(row.params),
            reason=row.reason,
            summary=msgspec.json.decode(row.result or "{}").get("summary"),
        )
        for row in rows
    ]
    return Actions(actions, more)
