"""Measures that were learned from ratings: their features, their files, and how one more person changes them."""
