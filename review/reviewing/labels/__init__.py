"""The page on which a run gets its system, date and tags, or is archived."""
