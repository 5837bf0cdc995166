"""Rulings by people and judges, which are only ever added."""
