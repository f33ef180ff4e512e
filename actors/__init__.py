"""The running arena: games, queues and tournaments as trio tasks, and the facts that they share.

Doors use `core.Core` and `calls.Caller`, and nothing else. `study` is the second system.
"""
