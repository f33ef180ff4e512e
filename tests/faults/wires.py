"""Plain TCP to a test's own server, for what a well-behaved client would never send."""

import json
import socket
import struct
import time

HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: arena\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def dial(server, source="127.0.0.1", receive_buffer=None):
    """Each 127.0.N.1 is a network of its own."""
    wire = socket.socket()
    if receive_buffer:
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    wire.settimeout(20)
    wire.bind((source, 0))
    wire.connect(("127.0.0.1", server.port))
    return wire


def upgraded(server, **options):
    wire = dial(server, **options)
    wire.sendall(HANDSHAKE)
    assert wire.recv(4096).startswith(b"HTTP/1.1 101")
    return wire


def frame(payload, first_byte=0x81):
    """Masked with zeros, which leaves the payload as it is."""
    size = len(payload)
    length = struct.pack("!B", 0x80 | size) if size < 126 else struct.pack("!BH", 0xFE, size)
    return bytes([first_byte]) + length + bytes(4) + payload


def request(method, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": f"anthill_{method}", "params": params}
    return json.dumps(message).encode()


def post(path, body, connection=b"close"):
    return (
        b"POST %s HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: %s\r\n"
        b"Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
        b"Content-Length: %d\r\n\r\n%s" % (path, connection, len(body), body)
    )


def read_to_the_end(wire):
    """Raises `TimeoutError` if the server keeps the connection."""
    received = b""
    try:
        while more := wire.recv(65536):
            received += more
    except ConnectionResetError:
        pass
    return received


def eventually(holds, seconds=20):
    """For a change in another process that no message announces."""
    give_up_at = time.monotonic() + seconds
    while not (result := holds()) and time.monotonic() < give_up_at:
        time.sleep(0.02)
    return result
