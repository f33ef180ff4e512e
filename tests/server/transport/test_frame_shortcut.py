"""The shortcut against the library: frames, cut anywhere, give the same messages and close."""

import socket
import struct
import time
from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest
import trio
from trio.testing import memory_stream_pair, wait_all_tasks_blocked
from trio_websocket import ConnectionClosed, wrap_server_stream
from wsproto import ConnectionType, events
from wsproto.connection import Connection
from wsproto.utilities import LocalProtocolError

from anthill.actors.base.limits import Limiter
from anthill.protocol.settings import Limits
from anthill.server.transport import frames
from anthill.server.transport.admission import Admission, Slot
from anthill.server.transport.backlogs import Backlogs
from anthill.server.transport.sockets import Pump
from anthill.server.transport.websocket import WebSocketServer
from tests.faults.wires import HANDSHAKE

MOST_BYTES = 300
TEXT, BINARY, MORE, CLOSE, PING, PONG, FIN = 1, 2, 0, 8, 9, 10, 0x80
BINARY_MESSAGE = "a binary message"


def frame(random, first_byte, payload, *, length_bytes=None, is_masked=True):
    size, mask_bit = len(payload), 0x80 if is_masked else 0
    length = {
        0: lambda: struct.pack("!B", mask_bit | size),
        2: lambda: struct.pack("!BH", mask_bit | 126, size),
        8: lambda: struct.pack("!BQ", mask_bit | 127, size),
    }[length_bytes or (0 if size < 126 else 2)]()
    mask = random.randbytes(4) if is_masked else b""
    body = bytes(byte ^ mask[n % 4] for n, byte in enumerate(payload)) if mask else payload
    return bytes([first_byte]) + length + mask + body


def some_text(random):
    """The library's limit counts characters and ours bytes, so only ASCII comes near it."""
    if random.random() < 0.5:
        return "".join(random.choices("a{\0é€😀", k=random.randrange(70))).encode()
    return b"x" * random.choice([0, 1, 3, 4, 5, 125, 126, 127, MOST_BYTES])


def good_frames(random):
    match random.choice(["text"] * 6 + ["fragments", "fragments", "binary", "ping", "pong"]):
        case "text":
            return [frame(random, FIN | TEXT, some_text(random))]
        case "binary":  # it holds a frame, for a shortcut that would start in the wrong place
            return [frame(random, FIN | BINARY, frame(random, FIN | TEXT, b"inner"))]
        case "fragments":
            cut = random.randint(0, len(text := some_text(random)))
            between = [frame(random, FIN | PING, b"between")] * random.randrange(2)
            return [frame(random, TEXT, text[:cut]), *between, frame(random, FIN, text[cut:])]
        case control:
            opcode = PING if control == "ping" else PONG
            return [frame(random, FIN | opcode, random.randbytes(random.randrange(8)))]


def last_frames(random):
    whole = frame(random, FIN | TEXT, b"whole")
    return random.choice(
        [
            [frame(random, FIN | CLOSE, struct.pack("!H", random.choice([1000, 4000, 999, 1005])))],
            [frame(random, FIN | CLOSE, b"")],
            [frame(random, FIN | TEXT, b"x" * (MOST_BYTES + 1))],
            [frame(random, FIN | TEXT, random.choice([b"\xff", b"a\xc3", b"\xed\xa0\x80"]))],
            [frame(random, FIN | TEXT, b"plain text", is_masked=False)],
            [frame(random, FIN | TEXT, b"short", length_bytes=random.choice([2, 8]))],
            [frame(random, FIN | TEXT | random.choice([0x10, 0x20, 0x40]), b"reserved")],
            [frame(random, FIN | random.choice([MORE, 3, 11]), b"unexpected")],
            [frame(random, PING, b"unfinished")],
            [frame(random, TEXT, b"unfinished"), whole],
            [whole[: random.randrange(1, len(whole))]],
            [random.randbytes(random.randrange(1, 12))],
        ]
    )


def make_reads(random):
    parts = [part for _ in range(random.randrange(8)) for part in good_frames(random)]
    parts += last_frames(random) + (good_frames(random) if random.random() < 0.5 else [])
    data, ends, end = b"".join(parts), set(), 0
    for part in parts:
        if random.random() < 0.3:  # in a header, or just before an inner frame, or anywhere
            ends.add(end + random.choice([1, 2, 3, 6, random.randint(1, len(part))]))
        end += len(part)
        if random.random() < 0.7:
            ends.add(end)
    cuts = sorted({0, len(data), *(end for end in ends if end < len(data))})
    return [data[start:end] for start, end in pairwise(cuts)]


def read_replies(sent):
    """What the server sent after its handshake: pongs, texts, and its close code."""
    client = Connection(ConnectionType.CLIENT, trailing_data=sent.partition(b"\r\n\r\n")[2])
    replies = list(client.events())
    pongs = [bytes(event.payload) for event in replies if isinstance(event, events.Pong)]
    texts = [event.data for event in replies if isinstance(event, events.TextMessage)]
    codes = [event.code for event in replies if isinstance(event, events.CloseConnection)]
    assert not codes or codes == [replies[-1].code], "something followed the close"
    return pongs, texts, codes[0] if codes else None


async def through_the_library(reads):
    """Its public interface, as it comes. Returns the messages, the pongs and the close code."""
    client, server = memory_stream_pair()
    messages = []

    async def collect():
        with suppress(ConnectionClosed):
            while True:
                message = await connection.get_message()
                messages.append(message if isinstance(message, str) else BINARY_MESSAGE)

    try:
        async with trio.open_nursery() as nursery:
            await client.send_all(HANDSHAKE)
            request = await wrap_server_stream(
                nursery, server, message_queue_size=0, max_message_size=MOST_BYTES
            )
            connection = await request.accept()
            nursery.start_soon(collect)
            for read in reads:
                if not connection.closed:
                    await client.send_all(read)
                    await wait_all_tasks_blocked()
            nursery.cancel_scope.cancel()
    except* LocalProtocolError:
        assert connection.closed.code == 1009  # it tried to answer a ping after that close
    pongs, _, code = read_replies(await client.receive_some())
    # For a frame that breaks the protocol, it names a code but does not send it.
    return messages, pongs, code or (connection.closed and connection.closed.code)


class Echo:
    """A backend that sends each message back, so that its place among the replies shows."""

    def connect(self, caller, key):
        pass

    def disconnect(self, caller):
        pass

    def receive(self, caller, text):
        caller.send(b"=" + text)
        return True


async def through_the_server(server, reads):
    ours, theirs = socket.socketpair()
    stream = trio.SocketStream(trio.socket.from_stdlib_socket(theirs))
    with ours:
        async with stream, trio.open_nursery() as nursery:
            nursery.start_soon(server.serve, stream, HANDSHAKE, Slot(server.admission, "127.0.0.1"))
            for read in reads:
                await wait_all_tasks_blocked()
                ours.sendall(read)
            await wait_all_tasks_blocked()
            ours.shutdown(socket.SHUT_WR)
        return ours.recv(2**20)


@pytest.mark.parametrize("seeds", [300, pytest.param(20_000, marks=pytest.mark.heavy)])
@pytest.mark.timeout(900)
async def test_any_frames_cut_anywhere_give_what_the_library_gives(nursery, monkeypatch, seeds):
    backend, taken, whole_text = Echo(), [], frames.whole_text
    limits = Limits(message_bytes=MOST_BYTES, exempt_networks=("127.0.0.1",))
    backend.limiter = limiter = Limiter(limits, time.time)
    pump = Pump(limiter, Backlogs(limiter))
    server = WebSocketServer(backend, Admission(backend), pump)
    pump.start(nursery)
    server.start(nursery)

    def counting(*arguments):
        taken.append(message := whole_text(*arguments))
        return message

    monkeypatch.setattr(frames, "whole_text", counting)
    codes, texts_in_all = set(), 0
    for seed in range(seeds):
        reads = make_reads(Random(seed))
        messages, expected_pongs, code = await through_the_library(reads)
        pongs, texts, our_code = read_replies(await through_the_server(server, reads))
        texts = [text for text in texts if "Send a shorter" not in text]
        ours = [text[1:] if text[0] == "=" else BINARY_MESSAGE for text in texts]
        assert (ours, pongs, our_code) == (messages, expected_pongs, code), seed
        codes.add(code)
        texts_in_all += len(messages)
    assert codes >= {1000, 1002, 1005, None, 1007, 1009, 4000}
    assert 0.3 < sum(message is not None for message in taken) / texts_in_all < 0.7
