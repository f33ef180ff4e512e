"""An arena's public data as files, and how they are checked."""
