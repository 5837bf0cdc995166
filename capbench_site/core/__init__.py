"""Small parts with no page of their own: errors, locks, batches, hashes and progress."""
