"""The running arena: games, queues and tournaments as trio tasks, and the facts that they share.

Transports come in through `core.Core`, as a `calls.Caller`.
"""
