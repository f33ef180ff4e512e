"""Transports, pages and the command line. They carry calls to the core and hold no rules."""
