"""Tools for researchers: local tournaments, and exports of public data."""
