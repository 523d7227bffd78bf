"""What a game is written with. Nothing here knows any one game."""
