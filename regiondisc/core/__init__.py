"""What every other part builds on: parameters, compiled kernels, rewards, tasks and table metadata."""
