"""Edge refinement: from a significant core to the outline of its region."""
