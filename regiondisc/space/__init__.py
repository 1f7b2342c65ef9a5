"""Where the points are: projection, neighbours, contiguity and outlines."""
