"""Clusters, p-values and matching."""
