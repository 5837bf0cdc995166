"""Each metric takes the best value over a task's references."""

from .base import Metric
from .bertscore import bertscore
from .bleu import bleu
from .fmeval import fmeval
from .groundedness import groundedness
from .matches import contains_match, exact_match
from .rouge import rouge_1, rouge_2, rouge_l
from .similarity import semantic_similarity
from .token_f1 import token_f1

METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        exact_match,
        token_f1,
        semantic_similarity,
        rouge_l,
        bleu,
        contains_match,
        rouge_1,
        rouge_2,
        bertscore,
        fmeval,
        groundedness,
    )
}
