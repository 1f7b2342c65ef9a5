"""The five algorithms of the literature. Each maximises fitness, and its regions are tested afterwards."""
