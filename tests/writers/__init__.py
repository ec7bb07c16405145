"""Writers of the binary formats, for fixtures, tests and benchmarks."""
