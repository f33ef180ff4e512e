"""Edges: servers that hold sockets and no state, joined to the core through Valkey or Redis.

`hub` is the core's end and `edge` is an edge's. Both speak `messages` over a `link`.
"""
