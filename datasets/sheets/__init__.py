"""A dataset as a spreadsheet that a curator edits and uploads again."""
