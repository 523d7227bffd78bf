"""Moving scenes for the demo, the fixtures and the tracker's tests: dice, hands, light and a noisy camera."""
