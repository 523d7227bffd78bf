"""The running game: one queue of steps, the journal, and who is told what."""
