"""A real `anthill serve` process on loopback, and clients that share no code with ours."""

import json
import os
import re
import subprocess
import sys
import urllib.request
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

ANTHILL = str(Path(sys.executable).with_name("anthill"))
MANUAL = 'schedule = "manual"\n'


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.data, self.reason = error["code"], error["data"], error["data"]["reason"]


def result_of(reply):
    if "error" in reply:
        raise Refused(reply["error"])
    return reply["result"]


class Socket:
    """A websocket. `socket.arena_join(name="Ada")` calls `anthill_arena_join`."""

    def __init__(self, url, key=None, headers=(), **options):
        headers = dict(headers) | ({"Authorization": f"Bearer {key}"} if key else {})
        address = f"ws{url.removeprefix('http')}/ws"
        self._opened = connect(address, additional_headers=headers, proxy=None, **options)
        self.raw = self._opened.__enter__()
        self.key = key
        self.events = []
        self._ids = count(1)

    def call(self, method, **params):
        request_id = next(self._ids)
        request = {"jsonrpc": "2.0", "id": request_id, "method": f"anthill_{method}"}
        self.raw.send(json.dumps(request | {"params": params}))
        while (message := self.receive()).get("id") != request_id:
            self.events.append(message)
        return result_of(message)

    def receive(self):
        return json.loads(self.raw.recv(timeout=60))

    def event(self, name):
        """The next event of this name. Others before it are dropped."""
        while True:
            message = self.events.pop(0) if self.events else self.receive()
            if message.get("method") == name:
                return message["params"]

    def __getattr__(self, method):
        return lambda **params: self.call(method, **params)

    def close(self):
        self.raw.close()


class Server:
    def __init__(self, folder, config=MANUAL, *flags, command=(ANTHILL,)):
        self.folder, self.flags, self.command = folder, flags, command
        self.data, self.log = folder / "data", folder / "server.log"
        self.config = folder / "arena.toml"
        folder.mkdir(parents=True, exist_ok=True)
        self.config.write_text(config)
        self.port = 0
        self.process = None
        self._sockets = []

    def arguments(self):
        return ["serve", "--data", self.data, "--config", self.config]

    def start(self, **options):
        """A restart keeps the port."""
        options["env"] = options.get("env", os.environ) | {"XDG_STATE_HOME": self.folder / "state"}
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, *self.arguments(), "--port", str(self.port), *self.flags],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=self.folder,
                **options,
            )
        found = re.search(r"http://\S+:(\d+)", self.process.stdout.readline())
        assert found, self.log.read_text()
        self.url, self.port = found[0], int(found[1])
        self.operator_key = (self.data / "operator.key").read_text().strip()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        for socket in self._sockets:
            socket.close()

    def socket(self, key=None, **options):
        self._sockets.append(Socket(self.url, key, **options))
        return self._sockets[-1]

    def operator(self):
        return self.socket(self.operator_key)

    def player(self, **options):
        socket = self.socket(**options)
        socket.key = socket.profile_create()["key"]
        return socket

    def get(self, path, body=None, **headers):
        request = urllib.request.Request(self.url + path, body, headers)
        with urllib.request.urlopen(request, timeout=60) as response:
            return response.read().decode()

    def rpc(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": f"anthill_{method}", "params": params}
        return result_of(json.loads(self.get("/rpc", json.dumps(request).encode())))

    def run(self, *arguments, **options):
        """Run an `anthill` command against this server, with its key files kept in the folder."""
        env = os.environ | {"ANTHILL_URL": self.url, "XDG_CONFIG_HOME": str(self.folder / "config")}
        return anthill(*arguments, **{"cwd": self.folder, "env": env} | options)


def anthill(*arguments, timeout=120, **options):
    command = [ANTHILL, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def play_out(game_id, moves):
    """Each socket plays its move until the match ends. Returns the first one's final view."""
    first = next(iter(moves))
    while (view := first.my_game(game_id=game_id))["state"] == "playing":
        for socket, move in moves.items():
            socket.arena_move(game_id=game_id, turn=view["open"]["turn"], move=move)
    return view
