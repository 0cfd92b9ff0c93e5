"""The catalogue of measures, the one type that they share, and its tiles."""
