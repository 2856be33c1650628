"""Lists of names, their kinds and aliases, and their peers."""
