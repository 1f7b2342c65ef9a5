"""Null models, p-values, and comparisons of a region with the rest of the map."""
