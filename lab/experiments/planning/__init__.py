"""The plan: its keys, its conditions and prompts, and the games that it asks for."""
