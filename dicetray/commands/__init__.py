"""One module for each command of `dicetray`."""
