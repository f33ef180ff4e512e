"""Added games: loading them from files and packages, and checking them before they are played."""
