"""Edge refinement: from some leads to the outlines of their regions."""
