"""From frames to throws."""
