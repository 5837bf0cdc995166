"""The record of rulings, and the verdicts that follow from it."""
