"""The actor of each tournament, its standings, and the schedule that opens it."""
