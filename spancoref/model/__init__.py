"""The span model: settings, windows, heads and loss, and what every checkpoint shares."""
