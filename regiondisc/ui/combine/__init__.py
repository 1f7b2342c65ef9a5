"""The parts of the Combine page."""
