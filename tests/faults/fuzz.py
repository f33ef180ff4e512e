"""Seeded fuzzing of all that reads outside input: `python -m tests.faults.fuzz --inputs 20000`.

Each target mangles good input, and returns how often each outcome came. Anything but a result or
a clear refusal fails it.
"""

import json
import re
import shutil
import socket
import tempfile
import tomllib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import attrs
import click
import trio
import trio.testing
from click.testing import CliRunner

from anthill.lab.studies import starter
from anthill.lab.studies.spec import StudyError, read_study
from anthill.protocol.methods import METHODS
from anthill.protocol.plugins.loading import BadGame, load_catalogue
from anthill.protocol.settings import Settings
from anthill.protocol.shapes import ShapeError, read_toml
from anthill.protocol.signing import Signer, jwk_set, unverified_payload
from anthill.server.cli import verify
from anthill.store.folder import open_folder
from tests.faults import wires
from tests.faults.mangle import as_toml, mangle_bytes, mangle_json, mangle_value
from tests.faults.old_folder import FORMATS, restore
from tests.support.rig import DEFAULTS, open_rig
from tests.support.serving import MANUAL, Server

FACTS = json.loads((FORMATS / "1" / "facts.json").read_text())
OPERATOR_KEY = FACTS["files"]["operator.key"].strip()
EXEMPT = {"exempt_networks": ["0.0.0.0/0"]}
_GOOD_VALUES = {
    "game_id": list(FACTS["seen"]["games"]),
    "tournament_id": ["rps-1", "trust-2"],
    "name": [*FACTS["keys"], "AnthillTeam-One", "Newcomer"],
    "game": ["trust", "rps"],
    "mode": ["solo", "colony"],
    "move": ["cooperate", "rock"],
    "first_move": ["cooperate", "rock"],
    "choice": ["share", "truth", "a"],
    "proposal": ["play_fair"],
    "settings": [{"turn_seconds": 60}, {"prizes": {"cooldown_days": 1}}],
    "amount": ["0.01"],
    "date": ["2030-01-01"],
    "by": ["model"],
    "state": ["finished"],
    "kind": ["ranked"],
    "wait": [0],
    "key": [FACTS["keys"]["Ada"]],
    **dict.fromkeys(("turn", "limit", "offset", "before", "seconds"), (1, 2)),
    **dict.fromkeys(("model", "table", "note", "owner", "reason", "request_id"), ("small", "two")),
}


def good_call(random, methods):
    method = METHODS[random.choice(methods)]
    params = {
        field.name: random.choice(_GOOD_VALUES.get(field.name, (True, False)))
        for field in attrs.fields(method.params)
        if field.default is attrs.NOTHING or random.random() < 0.3
    }
    return {"jsonrpc": "2.0", "id": 1, "method": method.name, "params": params}


def bad_call(random, methods):
    call = good_call(random, methods)
    if random.random() < 0.7:
        return json.dumps(call | {"params": mangle_value(random, call["params"])}).encode()
    return mangle_json(random, call)


def calls(folder, inputs, random):
    """Every method, with a key that may call it. A refused call must write nothing."""

    async def run():
        async with open_rig(restore(folder / "data"), limits=EXEMPT) as rig:
            for _ in range(inputs):
                name = random.choice(list(METHODS))
                is_ops = METHODS[name].access == "operator"
                key = OPERATOR_KEY if is_ops else random.choice(list(FACTS["keys"].values()))
                outcomes[await _outcome(rig, key, bad_call(random, [name]))] += 1
                if random.random() < 0.005:  # lest every profile stay removed
                    await rig.kill()
                    shutil.rmtree(rig.path)
                    restore(rig.path)
                    await rig.start()

    outcomes = Counter()
    trio.run(run, clock=trio.testing.MockClock(autojump_threshold=0))
    return outcomes


async def _outcome(rig, key, message):
    services, caller = rig.core.services, rig.socket(key)
    await caller.about()
    await trio.testing.wait_all_tasks_blocked()
    commits = services.journal.commits
    rig.core.receive(caller, message)
    await trio.testing.wait_all_tasks_blocked()
    caller.close()
    assert rig.core.is_serving and not services.metrics.restarts, message
    assert not services.metrics.failed_commits, message
    errors = [reply["error"] for reply in caller.messages if "error" in reply]
    if not errors:
        return "accepted"
    [error] = errors
    assert error["data"]["reason"] != "internal_error", message
    assert services.journal.commits == commits, message
    return error["data"]["reason"]


def transports(folder, inputs, random):
    """Mangled frames, HTTP and MCP, with no key, at a real server. Nothing may change."""

    async def finish_chores():  # such as rating the kept Cup, whose writes would be blamed on us
        async with open_rig(restore(folder / "data")):
            await trio.sleep(1)

    trio.run(finish_chores, clock=trio.testing.MockClock(autojump_threshold=0))
    harmless = [name for name, method in METHODS.items() if method.access != "anyone"]
    harmless += ["anthill_watch", "anthill_games", "anthill_leaderboard"] * 5
    outcomes = Counter()
    config = f'{MANUAL}[limits]\nexempt_networks = ["127.0.0.0/8"]\n'
    with Server(folder, config) as server:
        operator = server.operator()
        operator.ops_pause()
        commits = operator.ops_stats()["commits_total"]
        for _ in range(inputs):
            transport = random.choice([_at_ws, _at_rpc, _at_mcp, _at_a_page])
            sent = transport(random, bad_call(random, harmless))
            if random.random() < 0.4:
                sent = mangle_bytes(random, sent)
            reply = _exchange(server, sent, stays=transport is not _at_ws)
            assert not reply.startswith(b"HTTP/1.1 500") and b"internal_error" not in reply, sent
            assert "Traceback" not in (log := server.log.read_text()), (sent, log)
            outcomes[f"{transport.__name__[4:]} {reply[9:12].decode('latin-1') or 'closed'}"] += 1
        assert operator.ops_stats()["commits_total"] == commits
    return outcomes


def _exchange(server, sent, *, stays):
    with wires.dial(server) as wire, suppress(ConnectionError):
        wire.sendall(sent)
        if stays:  # a caller that hangs up is not answered, and a cut request is never complete
            wire.settimeout(0.05)
            with suppress(TimeoutError):
                wire.recv(1, socket.MSG_PEEK)
            wire.settimeout(20)
        with suppress(OSError):
            wire.shutdown(socket.SHUT_WR)
        return wires.read_to_the_end(wire)
    return b""


def _at_ws(random, call):
    first_bytes = random.choices([0x81, 0x81, 0x82, 0x01, 0x80, 0x88, 0x89, 0xC1], k=3)
    return wires.HANDSHAKE + b"".join(wires.frame(call[:65_000], byte) for byte in first_bytes)


def _at_rpc(random, call):
    return wires.post(b"/rpc", call)


def _at_mcp(random, call):
    good = good_call(random, ["anthill_arena_move", "anthill_leaderboard", "anthill_watch"])
    client = {"name": "fuzz", "version": "1"}
    method, params = random.choice(
        [
            ("tools/call", {"name": good["method"], "arguments": good["params"]}),
            ("tools/call", {"name": good["method"], "arguments": good["params"]}),
            ("tools/list", {"cursor": "1"}),
            (
                "initialize",
                {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
            ),
        ]
    )
    return wires.post(b"/mcp", mangle_json(random, good | {"method": method, "params": params}))


def _at_a_page(random, call):
    game_id = random.choice(_GOOD_VALUES["game_id"])
    paths = ["/arena", f"/arena/match/{game_id}", f"/arena/otr/{game_id}", "/skill.md", "/metrics"]
    path = mangle_bytes(random, f"{random.choice(paths)}?before=1&name=Ada".encode())
    quoted = re.sub(rb"[^!-~]", lambda byte: b"%%%02x" % byte[0][0], path)
    return b"GET %s HTTP/1.1\r\nHost: arena\r\nConnection: close\r\n\r\n" % quoted


def _toml_files(path, good, inputs, random, read, refusal):
    outcomes = Counter()
    for _ in range(inputs):
        if random.random() < 0.7:
            path.write_bytes(as_toml(mangle_value(random, good)))
        else:
            path.write_bytes(mangle_bytes(random, as_toml(good)))
        try:
            read(path)
            outcomes["accepted"] += 1
        except refusal:
            outcomes["refused"] += 1
        except Exception as error:
            error.add_note(repr(path.read_bytes()[:3000]))
            raise
    return outcomes


def settings(folder, inputs, random):
    """A file that is accepted must also run."""

    async def serve(settings):
        async with open_rig(folder / "data") as rig:
            rig.settings = settings
            await rig.restart()
            assert await rig.operator.lobby() and await rig.operator.about()
            assert not rig.core.services.metrics.restarts

    def read_and_serve(path):
        settings = read_toml(path, Settings)
        load_catalogue(settings, folder)
        if random.random() < 0.2 and settings.limits.requests_per_second > 1:
            trio.run(serve, settings, clock=trio.testing.MockClock(autojump_threshold=0))

    good = attrs.asdict(DEFAULTS)
    good["public_url"], good["limits"]["trusted_proxies"] = "https://arena.example", ["::1"]
    refusals = ShapeError, BadGame
    return _toml_files(folder / "arena.toml", good, inputs, random, read_and_serve, refusals)


def studies(folder, inputs, random):
    """The study file alone: the folders that a mangled one names are none of our business."""
    outcomes = Counter()
    for example in starter.EXAMPLES:
        starter.write_example(folder / example, example)
        path, share = folder / example / "study.toml", inputs // len(starter.EXAMPLES)
        good = tomllib.loads(path.read_text())
        outcomes += _toml_files(path, good, share, random, read_study, StudyError)
    return outcomes


def records(folder, inputs, random):
    """`anthill verify` on mangled files, and on mangled records with a good signature."""
    with open_folder(restore(folder / "data")) as data:
        signer, jwks = Signer(data.signing_key), jwk_set(data.public_keys)
        good = [jws for number in range(10) if (jws := data.reads.record(number))]
    outcomes, record_file, keys_file = Counter(), folder / "game.jws", folder / "jwks.json"
    for _ in range(inputs):
        jws, keys = random.choice(good), json.dumps(jwks).encode()
        record, text = json.loads(unverified_payload(jws)), jws.encode()
        match random.choice(["signed", "signed", "signed", "file", "reply", "keys"]):
            case "signed":
                text = signer.sign(mangle_json(random, record)).encode()
            case "file":
                text = mangle_bytes(random, text)
            case "reply":
                text = mangle_json(random, {"result": {"jws": jws, "record": record}})
            case "keys":
                keys = mangle_json(random, jwks)
        record_file.write_bytes(text)
        keys_file.write_bytes(keys)
        arguments = [str(record_file), "--keys", str(keys_file)]
        ran = CliRunner().invoke(verify.command, arguments, catch_exceptions=False)
        assert ran.output.startswith("Error: " if ran.exit_code else "Valid."), ran.output
        outcomes["refused" if ran.exit_code else "accepted"] += 1
    return outcomes


TARGETS = {target.__name__: target for target in (calls, transports, settings, studies, records)}


@click.command()
@click.option("--inputs", default=20_000, show_default=True, help="For each target.")
@click.option("--seed", default=1, show_default=True)
@click.argument("names", nargs=-1, type=click.Choice(TARGETS))
def main(inputs, seed, names):
    """Fuzz the targets that are named, or all of them."""
    for name in names or TARGETS:
        with tempfile.TemporaryDirectory() as folder:
            click.echo(f"{name}: {dict(TARGETS[name](Path(folder), inputs, Random(seed)))}")


if __name__ == "__main__":
    main()
