"""What the documents say."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from capbench_site.core.wording import counted, fixed, percent, words
from review.ledger.verdicts.counts import Counts
from review.reporting.causes.counting import REASONS
from review.reporting.dashboard.headline import headline_of, interval, ratings_of
from review.reporting.reports.contents import FILES
from review.reporting.reports.documents.basis import described, minute
from review.reporting.reports.documents.blocks import (
    Bar,
    Bars,
    Block,
    Histograms,
    Lead,
    Notice,
    Pairs,
    Section,
    Table,
)
from review.reporting.reports.tables import slice_lines
from review.reporting.runs.figures import leading_audit
from review.reporting.runs.wording import aspect_audited, aspect_marked, scorer_notes
from review.reviewing.audits.leading import telling

MOST_BARS = 200
DECIDERS = {"human": "People", "reused": "People, reused", "judge": "A judge", "metric": "Scoring"}
METHOD = (
    "The automatic pass rate is the scorer's alone. Accuracy after review (the adjudicated rate) "
    "counts the verdict that stands for each result: people's, else a judge's that the run's "
    "policy accepts, else the scorer's. Excluded, unscored and undecided results count neither "
    "way. Audited accuracy is estimated from a stratified random sample that people judged blind; "
    "its 95% interval covers sampling, not mistakes by those people or in the references. "
    "Intervals by source and category are Wilson's. A criterion is met or missed only when a "
    "finished audit's whole interval lies on one side of it."
)


@dataclass(frozen=True)
class Matter:
    """All that a document is made from. A reader below curator gets fewer `tallies` and `bands`."""

    summary: Mapping[str, Any]
    facts: Mapping[str, Any]
    counts: Counts
    tallies: Sequence[Any]
    bands: Mapping[str, Sequence[int]]


def executive_sections(matter: Matter) -> Iterator[Section]:
    yield from _findings(matter)
    if matter.bands:
        about = "How many results fall in each tenth, from 0 to 1."
        yield Section("Scores and metrics", [about, Histograms(matter.bands)])
    yield Section("What this rests on", [Pairs(described(matter.facts)), METHOD])


def memo_sections(matter: Matter) -> Iterator[Section]:
    config = sorted(matter.facts["scoring"]["config"].items())
    settings = [(n, json.dumps(v, sort_keys=True)) for n, v in config if n != "weights"]
    yield from _findings(matter)
    basis: list[Block] = [
        Pairs(described(matter.facts)),
        Table(("Scoring setting", "Value"), settings),
    ]
    yield Section("What this rests on", basis)
    yield Section("Method", [METHOD])
    about = "To check them, and to derive every figure from the rows again: capbench verify DIR."
    yield Section("Files", [Table(("File", "Holds"), list(FILES.items())), about])


def _findings(matter: Matter) -> Iterator[Section]:
    yield Section("", list(_opening(matter)))
    yield Section("Figures", list(_figures(matter.summary)))
    yield Section("Audits and acceptance criteria", list(_audits(matter)))
    yield from _scorecard(matter.summary["scorecard"])
    yield from _causes(matter.facts["causes"])
    yield from _slices(matter)
    yield Section("Verdicts and reasons to look", list(_diagnostics(matter)))
    yield Section("Judge", list(_judge(matter.summary["judge"])))


def _opening(matter: Matter) -> Iterator[Block]:
    summary, facts = matter.summary, matter.facts
    standing = [audit for audit in facts["audits"] if not audit["withdrawn_at"]]
    newest = standing[0] if standing else None
    headline = headline_of(summary, matter.counts, calibrated=facts["calibrated"], audit=newest)
    criteria = [line for audit in standing if audit["headline"] for line in audit["criteria"]]
    yield Lead(headline, criteria, ratings_of(summary))
    yield from map(Notice, filter(None, [*summary["warnings"], summary["scorer"]["notice"]]))
    if hidden := matter.counts.results - sum(tally.count for tally in matter.tallies):
        yield f"The charts leave out {counted(hidden, 'blind case')}, until decided."


def _figures(summary: Mapping[str, Any]) -> Iterator[Block]:
    bars = [
        Bar(label, summary[name], percent(summary[name]), note)
        for label, name, note in (
            (
                "Automatic pass rate",
                "pass_rate",
                ", ".join(["by scoring alone", *scorer_notes(summary)]),
            ),
            ("Accuracy after review", "adjudicated_rate", "with decisions"),
        )
    ]
    if found := summary["reweighted"]:
        label = f"At the dataset's own mix ({percent(found['covered'])} of it reached)"
        bars.append(_ranged(label, found["estimate"], found))
    if audited := leading_audit(summary):
        bars.append(_ranged("Audited accuracy", audited["estimate"], audited))
    yield Bars(("Figure", "Value", "How, or its 95% interval"), bars)
    names = ["results", "excluded", "unscored", "critical", "flagged", "queued", "escalated"]
    names += ["undecided"] * bool(summary["open_tasks"])
    counts = [(name.capitalize(), f"{summary[name]:,}") for name in names]
    yield Pairs([*counts, ("Mean score", fixed(summary["mean_score"], 3))], figures=True)


def _ranged(label: str, rate: float, found: Mapping[str, Any], more: str = "") -> Bar:
    return Bar(label, rate, percent(rate), interval(found) + more, found["low"], found["high"])


def _audits(matter: Matter) -> Iterator[Block]:
    if not (audits := matter.facts["audits"]):
        yield "No audit has been drawn, and no acceptance criteria are set."
        return
    yield "Every audit that was drawn, newest first."
    header = ("Audit", "Drawn", "Judged", "Estimate (95% interval)", "Criteria")
    yield Table(header, [_audit_row(audit, several=len(audits) > 1) for audit in audits])
    if audited := leading_audit(matter.summary):
        critical = audited["critical"]
        yield (
            f"Critical errors: {critical['count']:,} found, an estimated "
            f"{percent(critical['estimate'])} of results, and at most {percent(critical['high'])} "
            "with 95% confidence."
        )


def _audit_row(audit: Mapping[str, Any], *, several: bool) -> tuple[str, ...]:
    return (
        f"{audit['id']}{', the headline' * (several and audit['headline'])}",
        f"{minute(audit['drawn_at'])} by {audit['by'] or 'a command'}, seed {audit['seed']}",
        f"{audit['judged']:,} of {audit['size']:,}",
        "withdrawn" if audit["withdrawn_at"] else _estimate(telling(audit["figures"])),
        "; ".join(f"{c['label']}: {c['status']}" for c in audit["criteria"]) or "none set",
    )


def _scorecard(aspects: Mapping[str, Any]) -> Iterator[Section]:
    rows = [
        (
            f"{name}: {found['question']}",
            f"{found['results']:,}",
            aspect_marked(found) if found["results"] else "no marks",
            aspect_audited(found) or "not yet",
            fixed(found["alpha"]),
        )
        for name, found in aspects.items()
    ]
    if rows:
        about = (
            "The team's own questions. The marked results need not be typical; the audited figure "
            "is. Agreement between reviewers is Krippendorff's alpha."
        )
        header = ("Aspect", "Results marked", "Their marks", "Audited", "Agreement")
        yield Section("Scorecard", [about, Table(header, rows)])


def _causes(causes: Sequence[Mapping[str, Any]]) -> Iterator[Section]:
    rows = [
        (
            words(one["value"]) if one["aspect"] == REASONS else f"{one['aspect']}: {one['value']}",
            f"{one['results']:,}",
            f"{one['errors']:,}",
            _estimate(one["share_of_errors"]),
        )
        for one in causes[:MOST_BARS]
    ]
    if rows:
        header = ("Reason or mark", "Results", "Of them incorrect", "Share of all errors, audited")
        yield Section("What reviewers said", [Table(header, rows)])


def _estimate(found: Mapping[str, Any] | None) -> str:
    return f"{percent(found['estimate'])} ({interval(found)})" if found else "none yet"


def _slices(matter: Matter) -> Iterator[Section]:
    rated = [line for line in slice_lines(matter.tallies) if line["adjudicated_rate"] is not None]
    for by in ("source", "category"):
        lines = sorted((one for one in rated if one["by"] == by), key=lambda one: -one["results"])
        bars = [
            _ranged(one[by] or "(none)", one["adjudicated_rate"], one, f", of {one['results']:,}")
            for one in sorted(lines[:MOST_BARS], key=lambda one: one["adjudicated_rate"])
        ]
        about = "After review, the weakest first, with 95% intervals."
        if len(lines) > MOST_BARS:
            about += f" dataset_summary.csv has the other {len(lines) - MOST_BARS:,}."
        if bars:
            header = (by.capitalize(), "Accuracy", "95% interval")
            yield Section(f"Accuracy by {by}", [about, Bars(header, bars)])


def _diagnostics(matter: Matter) -> Iterator[Block]:
    counts = Counts.of(matter.tallies)
    sources = [(label, f"{counts.sources[name]:,}") for name, label in DECIDERS.items()]
    yield "Whose word stands for each result."
    yield Pairs(sources, figures=True)
    if flags := sorted(counts.flags.items(), key=lambda item: (-item[1], item[0])):
        yield f"Scoring found a reason to look (a flag) at {counted(counts.flagged, 'result')}."
        shares = [(words(name).capitalize(), n, n / counts.included) for name, n in flags]
        bars = [Bar(label, share, f"{n:,}", percent(share)) for label, n, share in shares]
        yield Bars(("Reason to look", "Results", "Share"), bars)


def _judge(judge: Mapping[str, int]) -> Iterator[Block]:
    if not (judge["judged"] or judge["failures"]):
        yield "No judge was asked about this run."
        return
    yield "Rescued: scoring failed it, and a judge ruled it correct. Overturned: the reverse."
    names = ("judged", "rescued", "overturned", "failures")
    yield Pairs([(name.capitalize(), f"{judge[name]:,}") for name in names], figures=True)
