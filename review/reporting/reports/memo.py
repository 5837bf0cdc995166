"""The technical memo, in Markdown."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from capbench_site.templatetags.pages import fixed, percent
from review.ledger.exports.markdown import table, text
from review.reporting.dashboard.headline import interval
from review.reporting.dashboard.overview import Overview
from review.reporting.dashboard.panels import DECIDERS, MOST_BARS
from review.reporting.reports.contents import FILES
from review.reporting.reports.facts import described, minute, standing
from review.reporting.reports.tables import slice_lines

_METHOD = (
    "The pass rate is the metric's alone. The adjudicated rate counts the verdict that stands for "
    "each result: people's, else a judge's that the run's policy accepts, else the metric's. "
    "Excluded and unscored results count neither way. Audited accuracy is estimated from a "
    "stratified random sample that people judged blind; its 95% interval covers sampling, not "
    "mistakes by those people or in the references. Intervals of slices are Wilson's, around the "
    "adjudicated rate. A criterion is met or missed only when a finished audit's whole interval "
    "lies on one side of it."
)


def memo(overview: Overview, facts: Mapping[str, Any]) -> str:
    blocks = [
        *_opening(overview, facts),
        *_figures(overview.summary),
        *_audits(overview),
        *_slices(overview),
        *_diagnostics(overview.summary),
        *_basis(facts),
    ]
    return "\n\n".join(blocks) + "\n"


def _opening(overview: Overview, facts: Mapping[str, Any]) -> Iterator[str]:
    headline, signed = overview.headline, facts["sign_off"]
    yield f"# Report on {text(overview.run.name)}"
    yield text(standing(facts))
    if signed and signed["note"]:
        yield f"Note: {text(signed['note'])}"
    said = (part for part in (headline.standing, headline.margin, headline.trust) if part)
    yield f"**{headline.label}: {headline.figure}.** {'. '.join(said)}"
    rows = [(rating.label, rating.value, " ".join(rating.reasons)) for rating in overview.ratings]
    yield table(("Rating", "Value", "Why"), rows)
    yield from (f"**Warning.** {text(warning)}" for warning in overview.summary["warnings"])


def _figures(summary: Mapping[str, Any]) -> Iterator[str]:
    counts = ("results", "excluded", "unscored", "flagged", "critical", "queued", "escalated")
    rows = [
        ("Pass rate", percent(summary["pass_rate"])),
        ("Adjudicated rate", percent(summary["adjudicated_rate"])),
        ("Mean score", fixed(summary["mean_score"], 3)),
    ]
    if found := summary["reweighted"]:
        label = f"Reweighted to the dataset's mix ({percent(found['covered'])} of it reached)"
        rows.append((label, _with_interval(found)))
    yield "## Figures"
    yield table(("Figure", "Value"), rows + [(n.capitalize(), f"{summary[n]:,}") for n in counts])


def _with_interval(found: Mapping[str, Any] | None) -> str:
    return f"{percent(found['estimate'])} ({interval(found)})" if found else "none yet"


def _audits(overview: Overview) -> Iterator[str]:
    yield "## Audits"
    if not overview.audits:
        yield "No audit has been drawn, and no acceptance criteria are set."
        return
    yield "Every audit that was drawn, newest first. The newest gives the headline."
    rows = [
        (
            *(audit["id"], minute(audit["drawn_at"]), audit["by"] or "command line", audit["seed"]),
            f"{audit['judged']:,} of {audit['size']:,}",
            _with_interval(audit["figures"]),
            "; ".join(f"{c['label']}: {c['status']}" for c in audit["criteria"]) or "none set",
        )
        for audit in overview.audits
    ]
    header = ("Audit", "Drawn", "By", "Seed", "Judged", "Estimate (95% interval)", "Criteria")
    yield table(header, rows)
    if audited := overview.summary["audited"]:
        critical = audited["critical"]
        yield (
            f"Critical errors: {critical['count']:,} found, an estimated "
            f"{percent(critical['estimate'])} of results, and at most {percent(critical['high'])} "
            "with 95% confidence."
        )


def _slices(overview: Overview) -> Iterator[str]:
    lines = list(slice_lines(overview.tallies))
    for by in ("source", "category"):
        rows = [
            (
                *(line[by] or "(none)", f"{line['results']:,}", percent(line["adjudicated_rate"])),
                *(interval(line), percent(line["pass_rate"]), fixed(line["mean_score"], 3)),
            )
            for line in sorted(lines, key=lambda line: -line["results"])
            if line["by"] == by
        ]
        if rows:
            yield f"## By {by}"
            header = ("Results", "Adjudicated rate", "95% interval", "Pass rate", "Mean score")
            yield table((by.capitalize(), *header), rows[:MOST_BARS])
        if len(rows) > MOST_BARS:
            yield f"`dataset_summary.csv` has the other {len(rows) - MOST_BARS:,}."


def _diagnostics(summary: Mapping[str, Any]) -> Iterator[str]:
    yield "## Verdicts and flags"
    sources = summary["verdict_sources"]
    yield table(("Source", "Verdicts"), [(DECIDERS[s], f"{n:,}") for s, n in sources.items()])
    if summary["flags"]:
        yield table(("Flag", "Results"), [(f, f"{n:,}") for f, n in summary["flags"].items()])
    yield "## Judge"
    yield "Rescued: the metric failed it, and a judge ruled it correct. Overturned: the reverse."
    names = ("judged", "rescued", "overturned", "failures")
    yield table([n.capitalize() for n in names], [[f"{summary['judge'][n]:,}" for n in names]])


def _basis(facts: Mapping[str, Any]) -> Iterator[str]:
    yield "## What this rests on"
    yield table(("Item", "Value"), described(facts))
    settings = sorted(facts["scoring"]["config"].items())
    rows = [(name, json.dumps(value)) for name, value in settings if name != "weights"]
    yield table(("Scoring setting", "Value"), rows)
    yield "## Method"
    yield _METHOD
    yield "## Files"
    yield "\n".join(f"- `{name}`: {about}" for name, about in FILES.items())
    yield "`capbench verify DIR` checks the checksums, and recomputes the figures from the rows."
