"""Trains the finder and the face reader. Only this package needs the `train` extra."""
