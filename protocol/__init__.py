"""What both ends agree on: the rules, the method table, the messages, records, and the client.

Nothing here imports from the other four folders.
"""
