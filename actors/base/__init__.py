"""What all actors use: the task and its mailbox, the clock, calls, replies and profiles."""
