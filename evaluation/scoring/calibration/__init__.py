"""p_correct for free text: the chance that a person would accept an answer.

table = features(cases)
weights = fit(table, labels)          # starts from the shipped weights
chances = predict(weights, table)     # ScoringConfig(weights=weights) scores with them
"""

from .estimating import features
from .fitting import fit
from .model import predict, shipped_weights
from .table import COLUMNS

__all__ = ["COLUMNS", "features", "fit", "predict", "shipped_weights"]
