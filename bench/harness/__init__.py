"""What the benchmarks share: options, data, the command, peers, checks and tables."""
