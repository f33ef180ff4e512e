"""The engine that plays every game, as pure code: no clock, no network and no trio.

`rules` is the contract that a game meets, `game` seals and reveals its turns, and `audiences`
filters it down to what each viewer may see. The server, the verifier and experiments all run this
code.
"""
