"""The outer side of skill studies: the running process, the terminal and the written report."""
