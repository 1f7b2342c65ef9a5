"""Help with choosing settings, and the search that needs none."""
