"""Why a run's answers fail: what reviewers said of them, and what their questions are about."""
