"""The review screen, and which case comes next for whom."""
