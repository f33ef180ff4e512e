"""The reader of plain requests against h11, and our responses as h11's client reads them."""

from types import SimpleNamespace

import h11
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from anthill.server.transport.requests import Inbox, Request, read_any, read_plain
from anthill.server.transport.responses import ResponseWriter, write_head

MOST_BYTES = 20
CONNECTION = SimpleNamespace(time_for_body=trio.CancelScope)
NO_STREAM = SimpleNamespace(socket=SimpleNamespace(fileno=lambda: -1))

LINES = [b"POST /rpc HTTP/1.1", b"GET /a?b=%20 HTTP/1.1"] * 4 + [
    b"GET / HTTP/1.0",
    b"GET  / HTTP/1.1",
    b"GET /\x7f HTTP/1.1",
]
HEADERS = [
    *(b"Content-Length: %s" % size for size in (b"0", b"5", b" 05 ", b"+5", b"5, 5", b"", b"21")),
    *(b"Content-Length : 5", b"content-length:5", b"Transfer-Encoding: chunked", b"Host: other"),
    *(b"Accept: a: b", b"Empty: ", b"Spaced:  a  b ", b" folded: on", b"A: b\nContent-Length: 5"),
    *(b"A: b\rc", b"A: \0", b"A: \xff", b"A: \tb\t", b": b", b"no colon"),
]


def read_with(reader, data):
    """The request and what is left. The input has ended, so the reader never has to wait."""

    async def read():
        inbox = Inbox(None, NO_STREAM, data)
        inbox.has_ended = True
        return await reader(inbox, CONNECTION, MOST_BYTES), inbox.unread

    return trio.run(read)


@settings(max_examples=400, deadline=None)
@given(st.sampled_from(LINES), st.lists(st.sampled_from(HEADERS), max_size=3), st.booleans())
def test_a_plain_request_is_read_as_h11_reads_it_and_any_other_is_left(line, headers, has_host):
    data = b"\r\n".join([line, *[b"Host: arena"] * has_host, *headers, b"", b"helloGET /next"])
    request, left = read_with(read_plain, data)
    assert (request, left) == (read_with(read_any, data) if request else (None, data))


def test_curls_request_is_plain():
    head = b"POST /rpc HTTP/1.1\r\nHost: a:1\r\nUser-Agent: curl/8.5.0\r\nContent-Length: 2\r\n\r\n"
    assert read_with(read_plain, head + b"{}")[0].body == b"{}"


@pytest.mark.parametrize(
    ("method", "status", "headers", "body"),
    [
        (b"GET", 200, [(b"content-length", b"4")], b"abcd"),
        (b"GET", 200, [], b"abcd"),
        (b"HEAD", 200, [], b""),
        (b"GET", 304, [], b""),
    ],
)
def test_a_response_in_parts_ends_exactly_where_a_client_expects(method, status, headers, body):
    writer = ResponseWriter(Request(method, b"/", b"1.1", [], b"", is_whole=True))
    parts = [{"body": part, "more_body": True} for part in (b"ab", b"", b"cd")] + [{}]
    messages = [{"type": "http.response.start", "status": status, "headers": headers}]
    messages += [{"type": "http.response.body", **part} for part in parts]
    client = h11.Connection(h11.CLIENT)
    client.send(h11.Request(method=method, target="/", headers=[("host", "arena")]))
    client.receive_data(b"".join(writer.bytes_for(message, False) for message in messages))
    head, *data = iter(client.next_event, h11.EndOfMessage())
    assert (head.status_code, b"".join(part.data for part in data)) == (status, body)
    assert client.trailing_data[0] == b""


@pytest.mark.parametrize("value", [b"a\r\nset-cookie: b", b"a\nb", b"a\rb", b"a\0"])
def test_a_header_cannot_forge_another(value):
    with pytest.raises(ValueError, match="line break"):
        write_head(200, [(b"location", value)])
