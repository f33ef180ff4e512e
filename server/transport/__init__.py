"""The port, its sockets, and the websocket and HTTP servers on them."""
