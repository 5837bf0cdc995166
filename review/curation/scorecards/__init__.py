"""The page on which a curator writes a dataset's scorecard."""
