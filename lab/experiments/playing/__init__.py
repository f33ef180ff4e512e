"""Playing the games of a plan, and saving them."""
