"""Experiments: many games between entrants, and the tables that come of them.

`planning` reads a plan into conditions and a schedule. `playing` plays the games that the database
lacks, and saves each as a `Played`. `results` turns the saved games into files.
"""
