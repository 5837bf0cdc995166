"""What to ask an entailment model about one answer, and what to make of its readings."""
