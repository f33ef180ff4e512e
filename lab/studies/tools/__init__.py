"""What the assistant can call: its two tools, and the delegated step behind the shell."""
