"""Other tools' formats, and plots."""
