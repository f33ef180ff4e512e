from functools import partial

import trio

from anthill.server.broker.address import Address
from anthill.server.broker.link import keep_trying, open_broker


async def test_a_connection_that_ends_during_its_handshake_logs_no_traceback(caplog):
    async def never_answer(stream):
        await stream.receive_some()
        nursery.cancel_scope.cancel()
        await trio.sleep_forever()

    async def attempt():
        async with open_broker(address):
            pass

    async with trio.open_nursery() as nursery:
        [listener] = await nursery.start(partial(trio.serve_tcp, never_answer, 0, host="127.0.0.1"))
        address = Address.read(f"redis://127.0.0.1:{listener.socket.getsockname()[1]}")
        await keep_trying(address, attempt)
    assert "Traceback" not in caplog.text
