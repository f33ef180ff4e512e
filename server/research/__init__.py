"""For researchers: tournaments on a private arena, and any arena's public data as files."""
