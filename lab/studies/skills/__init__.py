"""A skill as its host would treat it: its text, its hooks, and what it needs."""
