"""From scored pairs of mentions to entities and results. No torch."""
