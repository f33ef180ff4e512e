"""Game files that several tests use."""

CHAT = """
name = "chat"
title = "Chat"
summary = "Talk, then agree."
turns = 2
choices = ["up", "down"]
talk = true
payoffs = { up = { up = 1, down = 0 }, down = { up = 0, down = 1 } }
"""
