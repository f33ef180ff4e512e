"""The rules, as pure code: no clock, no I/O and no trio.

The server, the verifier and the tests all run this code. `engine` seals and reveals turns for
every game, and each game adds one rules file, which `catalogue` lists.
"""
