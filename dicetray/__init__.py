"""The dice tray: its command, and the few public Python names."""
