"""Pictures to readings, and frames to throws."""
