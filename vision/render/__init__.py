"""Our own renderer of dice, for training, the fixtures and the demo."""
