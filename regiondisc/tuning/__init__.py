"""Help with choosing settings: sweeps, stability, comparison and teaching by example."""
