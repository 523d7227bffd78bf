"""The rules and the state of the game, with no clock, randomness or I/O."""
