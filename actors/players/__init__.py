"""What a player is told of its own games, and the calls that wait for news of them."""
