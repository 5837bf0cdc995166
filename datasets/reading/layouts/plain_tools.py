"""DeepEval and FMEval. Their names are recognised anyway; their lists and verdicts need help."""

from ..cells import dig, items
from ..fields import bare
from ..literals import parse_list
from ..tables import Record
from .layout import Layout, each, verdict

_FMEVAL_GRADES = ("factual_knowledge", "quasi_exact_match_score", "exact_match_score")


def _is_deepeval(record: Record) -> bool:
    names = set(map(bare, record))
    if "turns" in names and "metricsdata" in names:
        return True
    return "input" in names and bool(names & {"actualoutput", "retrievalcontext", "sourcefile"})


def _deepeval(record: Record) -> Record:
    cells = dict(record)
    if passages := dig(record, "turns", -1, "retrievalContext"):
        cells["retrievalContext"] = passages
    for name in ("context", "retrieval_context"):
        text = record.get(name)
        if isinstance(text, str) and text and parse_list(text) is None:
            cells[name] = text.split("|")
    return cells | verdict("DeepEval", record["success"]) if "success" in record else cells


def _fmeval(record: Record) -> Record:
    scores = {str(dig(s, "name")): dig(s, "value") for s in items(record.get("scores"))}
    grade = next((scores[name] for name in _FMEVAL_GRADES if name in scores), None)
    return record | verdict("FMEval", grade)


LAYOUTS = (
    Layout("DeepEval test cases", _is_deepeval, each(_deepeval)),
    Layout(
        "FMEval records",
        lambda record: "target_output" in record and isinstance(record.get("scores"), list),
        each(_fmeval),
    ),
)
