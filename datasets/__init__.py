"""Questions and their accepted answers: reading them from files, and keeping them in versions."""
