"""What the command line can enter as a player, and how it shows their games."""
