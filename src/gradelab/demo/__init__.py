"""A simulated class, for the demo and the benchmarks."""
