"""Setting runs side by side: paired comparisons, the leaderboard and the trend."""
