"""The rules around the games: names, pairing, standings, prizes and the schedule."""
