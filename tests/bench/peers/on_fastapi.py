"""A game on a websocket, and a call that does nothing: FastAPI on uvicorn with uvloop."""

import socket

import uvicorn
from fastapi import FastAPI, Request, WebSocket

from tests.bench.peers.game import Game, reply

app = FastAPI()
waiting = []
matches = {}


async def broadcast(players, events):
    for event in events:
        for player in players:
            await player.send_json(event)


async def join(websocket, name):
    waiting.append((websocket, name))
    if len(waiting) == 2:
        players, names = zip(*waiting, strict=True)
        waiting.clear()
        game = Game(names)
        matches[game.id] = game, players
        await broadcast(players, game.start())


async def seal(websocket, request_id, game_id, turn, move):
    game, players = matches[game_id]
    events = game.seal(0 if players[0] is websocket else 1, turn, move)
    if game.is_over:
        del matches[game_id]
    await websocket.send_json(reply(request_id, sealed=True))
    await broadcast(players, events)


@app.post("/rpc")
async def empty(request: Request):
    return reply((await request.json())["id"])


@app.websocket("/ws")
async def play(websocket: WebSocket):
    await websocket.accept()
    async for request in websocket.iter_json():
        if request["method"] == "anthill_arena_move":
            await seal(websocket, request["id"], **request["params"])
            continue
        await websocket.send_json(reply(request["id"]))
        if request["method"] == "anthill_arena_join":
            await join(websocket, request["params"]["name"])


listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
