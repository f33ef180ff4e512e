"""The arena's own shape, written the obvious way.

A reader and a writer task for each socket, a task for each match and one for the queue, with
memory channels between them, and cattrs on what comes in.
"""

import json
from math import inf

import cattrs
import trio
from attrs import frozen
from trio_websocket import serve_websocket

from tests.bench.peers.game import Game, reply

to_queue, joins = trio.open_memory_channel(inf)
mailboxes = {}


@frozen
class Move:
    game_id: str
    turn: int
    move: str


async def broadcast(outboxes, events):
    for event in events:
        for outbox in outboxes:
            await outbox.send(event)


async def run_match(outboxes, names):
    game = Game(names)
    mailboxes[game.id], moves = trio.open_memory_channel(16)
    await broadcast(outboxes, game.start())
    while not game.is_over:
        outbox, request_id, move = await moves.receive()
        events = game.seal(outboxes.index(outbox), move.turn, move.move)
        await outbox.send(reply(request_id, sealed=True))
        await broadcast(outboxes, events)
    del mailboxes[game.id]


async def write(websocket, messages):
    async for message in messages:
        await websocket.send_message(json.dumps(message))


async def serve(handshake):
    websocket = await handshake.accept()
    outbox, messages = trio.open_memory_channel(64)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(write, websocket, messages)
        while True:
            request = json.loads(await websocket.get_message())
            if request["method"] == "anthill_arena_move":
                move = cattrs.structure(request["params"], Move)
                await mailboxes[move.game_id].send((outbox, request["id"], move))
                continue
            await outbox.send(reply(request["id"]))
            if request["method"] == "anthill_arena_join":
                await to_queue.send((outbox, request["params"]["name"]))


async def main():
    async with trio.open_nursery() as nursery:
        server = await nursery.start(serve_websocket, serve, "127.0.0.1", 0, None)
        print(f"http://127.0.0.1:{server.port}", flush=True)
        while True:
            pair = await joins.receive(), await joins.receive()
            nursery.start_soon(run_match, *zip(*pair, strict=True))


trio.run(main)
