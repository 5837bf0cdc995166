"""Public benchmarks: where each belongs, and turning their files into datasets."""
