"""Experiments: many games between entrants, and the tables that come of them."""
