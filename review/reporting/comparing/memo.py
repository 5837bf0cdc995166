"""One Markdown memo for all candidates."""

from collections.abc import Iterator
from typing import Any

from review.ledger.exports.markdown import table, text
from review.reporting.comparing import wording
from review.reporting.comparing.leaderboard import leaderboard
from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.pairing import changes
from review.reporting.comparing.wording import FIGURES, interval, p_value, points, usage_lines
from review.reviewing.audits.leading import telling
from review.reviewing.matchups.wording import describe_ranking

LISTED = 25  # regressions, and fixes
_METHOD = (
    "A difference is the candidate minus the baseline, in points, on the tasks that are scored in "
    "both. Copies of a question count as one. Where only one run's answer was reviewed, the "
    "decision can show that the two agree, but not that they differ. Intervals are 95%: Tango's "
    "for accuracy after review and the pass rate, with McNemar's exact test; the audit's own for "
    "audited accuracy. The first two say whether the difference would hold on other tasks of the "
    "same kind, if the verdicts are right. The audited one says what people would find on these "
    "tasks, and a second, wider one what they would find on others. P-values of slices and ranks "
    "are adjusted by Holm's method, audited ranks by Bonferroni's."
)


def memo(lineup: Lineup, found: list[dict[str, Any]]) -> str:
    blocks = [f"# Comparison with {text(lineup.runs[0].name)}", _overview(found)]
    if len(found) > 1:
        blocks += _ranking(leaderboard(lineup))
    for index, each in enumerate(found, 1):
        blocks += _candidate(each)
        blocks += _changes(lineup, index, each)
    return "\n\n".join([*blocks, "## Method", _METHOD]) + "\n"


def _overview(found: list[dict[str, Any]]) -> str:
    header = ("Candidate", "Figure", "Difference", "95% interval", "Beyond noise")
    rows = []
    for each in found:
        h, clear = each["headline"], "yes" if each["headline"]["beyond_noise"] else "no"
        rows.append(
            (each["candidate"], FIGURES[h["figure"]], points(h["difference"]), interval(h), clear)
        )
    return table(header, rows)


def _ranking(board: dict[str, Any]) -> Iterator[str]:
    yield "## Leaderboard"
    yield f"By {FIGURES[board['figure']]}, on {board['tasks']:,} tasks. An equals sign marks a tie."
    yield "Ranks allow for every pair being tested, so two runs that differ above may still tie."
    rows = [
        (wording.rank(r), r["run"], f"{r['estimate']:.1%}", f"{r['low']:.1%} to {r['high']:.1%}")
        for r in board["runs"]
    ]
    yield table(("Rank", "Run", "Accuracy", "95% interval"), rows)
    if note := wording.left_out(board):
        yield text(note)
    yield from map(text, describe_ranking(board["preference_ranking"]))


def _candidate(found: dict[str, Any]) -> Iterator[str]:
    yield f"## {text(found['candidate'])}"
    yield text(found["conclusion"])
    yield from (f"**Warning.** {text(warning)}" for warning in found["warnings"])
    if audited := telling(found["audited"]):
        yield f"Audited difference: {wording.audited_in_words(audited)}."
    yield from map(text, wording.preference_lines(found))
    header = ("Tasks", "Baseline", "Candidate", "Difference", "95% interval")
    overall = [("Accuracy after review", found), ("Automatic pass rate", found["metric"])]
    rows = [(name, *_cells(f), p_value(f["p_value"])) for name, f in overall if f["tasks"]]
    yield table(("Figure", *header, "Exact p"), rows)
    if aspects := wording.aspect_lines(found):
        yield table(("Aspect, mean", *header), aspects)
    if metrics := wording.metric_lines(found):
        yield table(("Metric, mean", *header), metrics)
    if usage := usage_lines(found):
        yield table(("Usage", "Baseline", "Candidate"), usage)
    if found["slices"]:
        rows = [
            (f"{s['by']}: {s['name'] or '(none)'}", *_cells(s), p_value(s["adjusted_p"]))
            for s in found["slices"]
        ]
        yield table(("Slice", *header, "Adjusted p"), rows)


def _cells(f: dict[str, Any]) -> tuple[str, ...]:
    rates = (f"{f['baseline_rate']:.1%}", f"{f['candidate_rate']:.1%}")
    return (f"{f['tasks']:,}", *rates, points(f["difference"]), interval(f))


def _changes(lineup: Lineup, candidate: int, found: dict[str, Any]) -> Iterator[str]:
    for name, columns in zip(("regressions", "fixes"), changes(lineup, candidate), strict=True):
        listed = [text(task_id) for task_id in lineup.task_ids(columns[:LISTED])]
        more = [f"and {found[name] - len(listed):,} more"] if found[name] > len(listed) else []
        yield f"**{name.title()} ({found[name]:,}):** {', '.join(listed + more) or 'none'}."
