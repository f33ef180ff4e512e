"""Compares the arms by the rules in `verdicts`, and shows that as JSON, a page and a table."""
