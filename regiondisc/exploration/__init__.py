"""Explore: searching every column of a table, with no question in mind."""
