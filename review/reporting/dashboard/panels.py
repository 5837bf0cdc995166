"""A run's charts. Each bar links to the rows that it counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

from capbench_site.core.wording import percent, words
from datasets.catalogue.benchmarks import BENCHMARKS
from evaluation.scoring import FLAGS
from review import charts
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.selectors import Filters
from review.reporting.dashboard.headline import interval
from review.reporting.runs.figures import leading_audit
from review.reporting.runs.metrics import metric_name
from review.reporting.runs.slices import counts_by, slice_lines
from review.reporting.runs.spreads import BANDS, MEASURES
from review.reporting.runs.wording import scorer_notes

MOST_BARS = 200
FACETS = {"source": "source_dataset", "category": "category", "subcategory": "subcategory"}
DECIDERS = {
    "human": "People",
    "reused": "People, reused",
    "judge": "A judge",
    "metric": "Automatic",
}


@dataclass(frozen=True)
class Panel:
    title: str
    chart: str
    note: str = ""
    folded: str = ""  # a second chart, of the bars that did not fit
    folded_count: int = 0
    links: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Rows:
    """Makes links into the results table."""

    table: str
    filters: Mapping[str, str] = field(default_factory=dict)

    def url(self, **filters: Any) -> str:
        query = urlencode({**self.filters, **filters})
        return f"{self.table}?{query}".rstrip("?")

    def within(self, **filters: str) -> "Rows":
        return replace(self, filters={**self.filters, **filters})


def rates(summary: Mapping[str, Any], rows: Rows, audit_url: str) -> str:
    """The same run by each way of counting, the least trustworthy first."""
    audited = leading_audit(summary)

    def plain(label: str, name: str, note: str, url: str) -> charts.Bar:
        rate, tone = summary[name], "quiet" if audited or name == "pass_rate" else ""
        return charts.Bar(label, rate, percent(rate), note, url=url, tone=tone, hint=words(name))

    def ranged(label: str, found: Mapping[str, Any], url: str, tone: str = "") -> charts.Bar:
        rate, ends = found["estimate"], (found["low"], found["high"])
        return charts.Bar(label, rate, percent(rate), interval(found), *ends, url=url, tone=tone)

    correct = rows.url(verdict="correct")
    keyed = "those with a reference"
    notes = (
        ", ".join([keyed] * bool(summary["open_tasks"]) + scorer_notes(summary)) or "scores alone",
        keyed if summary["undecided"] else "with decisions",
    )
    bars = [
        plain("Automatic pass rate", "pass_rate", notes[0], rows.url(passed="yes")),
        plain("After review", "adjudicated_rate", notes[1], correct),
    ]
    bars = [bar for bar in bars if bar.value is not None or not summary["open_tasks"]]
    if summary["reweighted"]:
        bars.append(ranged("Reweighted", summary["reweighted"], correct, "quiet"))
    if audited:
        bars.append(ranged("Audited", audited, audit_url))
    if audited and summary["open_tasks"]:
        bars.append(ranged("In all traffic", {**audited, **audited["population"]}, "", "quiet"))
    return charts.bars(bars, title="Rates") if bars else ""


def accuracy(tallies: Sequence[Tally], by: str, rows: Rows, title: str, *, shown: int) -> Panel:
    groups = {key[0] or Filters.BLANK: n for key, n in counts_by(tallies, FACETS[by]).items()}
    lines = [
        {
            **line,
            "label": title_of(name) if by == "source" else words(name),
            "url": rows.url(**{by: name}),
        }
        for name, line in zip(groups, slice_lines(list(groups.values())), strict=True)
    ]
    return _weakest_first(title, lines, shown)


def by_column(column: str, lines: Sequence[Mapping[str, Any]], page: Rows, *, shown: int) -> Panel:
    linked = [{**line, "url": page.url(column=column, value=line["label"])} for line in lines]
    return _weakest_first(f"Accuracy by {column}", linked, shown)


def _weakest_first(title: str, lines: Sequence[Mapping[str, Any]], shown: int) -> Panel:
    """Past `shown` bars, the rest are folded away."""
    some = [line for line in lines if line["results"] > line["excluded"] + line["unscored"]]
    largest = sorted(some, key=lambda line: -line["results"])[:MOST_BARS]
    bars = sorted(
        map(_accuracy_bar, largest), key=lambda b: (b.tone != "bad", b.value is None, b.value)
    )
    cut = shown if len(bars) > shown + 2 else len(bars)
    note = "Accuracy after review, weakest first, with 95% intervals."
    if any(line["worse"] for line in largest):
        note += " “Worse” is beyond chance, allowing for how many slices were tried."
    if any(line["undecided"] for line in largest):
        note += " Results with no reference count once all are decided, or through an audit."
    if len(some) > MOST_BARS:
        note += f" These are the {MOST_BARS} largest of {len(some):,}."
    folded = charts.bars(bars[cut:], title=f"{title}, continued") if bars[cut:] else ""
    return Panel(title, charts.bars(bars[:cut], title=title), note, folded, len(bars) - cut)


def _accuracy_bar(line: Mapping[str, Any]) -> charts.Bar:
    """The audited estimate stands in where nothing else gives a rate."""
    audited, found = line.get("audited"), {**line, "estimate": line["adjudicated_rate"]}
    if line["rated"]:
        note = f"{interval(line)}, of {line['rated']:,}"
        note += f"; audited {percent(audited['estimate'])} ({interval(audited)})" if audited else ""
    elif audited:
        found, note = audited, f"{interval(audited)}, audited, of {line['results']:,}"
    else:
        note = f"no rate yet, of {line['results']:,}"
    label = line["label"] + (" (worse)" if line["worse"] else "")
    rate, ends, tone = found["estimate"], (found["low"], found["high"]), "bad" * line["worse"]
    return charts.Bar(label, rate, percent(rate), note, *ends, url=line["url"], tone=tone)


def title_of(source: str) -> str:
    return BENCHMARKS[source].title if source in BENCHMARKS else source


def has_several(tallies: Sequence[Tally], by: str) -> bool:
    return sum(bool(counts.rated) for counts in counts_by(tallies, FACETS[by]).values()) > 1


def verdicts(tallies: Sequence[Tally], rows: Rows) -> Panel:
    groups, whole = counts_by(tallies, "source"), Counts.of(tallies)
    bars = [
        (label, _verdict_parts(groups[source,], rows.within(verdict_source=source)))
        for source, label in DECIDERS.items()
        if (source,) in groups and groups[source,].graded
    ]
    if whole.graded < whole.results:
        left = (
            ("undecided", whole.undecided, ""),
            ("unscored", whole.unscored, "warn"),
            ("excluded", whole.excluded, "quiet"),
        )
        parts = [charts.Part(name, n, tone, rows.url(verdict=name)) for name, n, tone in left]
        bars.append(("Nobody", parts))
    title = "Who decided"
    return Panel(title, charts.stacked(bars, title=title), "Whose word stands for each result.")


def _verdict_parts(counts: Counts, rows: Rows) -> list[charts.Part]:
    return [
        charts.Part("correct", counts.correct, "good", rows.url(verdict="correct")),
        charts.Part("incorrect", counts.incorrect, "bad", rows.url(verdict="incorrect")),
    ]


def flags(counts: Counts, rows: Rows) -> Panel:
    bars = [
        charts.Bar(
            words(name).capitalize(),
            count,
            f"{count:,}",
            url=rows.url(flag=name),
            tone="warn",
            hint=FLAGS[name].description if name in FLAGS else "",
        )
        for name, count in sorted(counts.flags.items(), key=lambda item: (-item[1], item[0]))
    ]
    title = "Reasons to look"
    if not bars:
        return Panel(title, "", "No result is flagged.")
    note = f"Flags that scoring put on {counts.flagged:,} of {counts.included:,} results."
    return Panel(title, charts.bars(bars, title=title, top=None), note)


def distributions(bands: Mapping[str, Sequence[int]], rows: Rows) -> list[Panel]:
    """The score's, then each metric's."""
    return [_distribution(name, bands[name], rows) for name in MEASURES if any(bands.get(name, ()))]


def _distribution(name: str, counts: Sequence[int], rows: Rows) -> Panel:
    rows = rows if name == "score" else rows.within(metric=name)
    ends = [(f"{band / BANDS:g}", f"{(band + 1) / BANDS:g}") for band in range(BANDS)]
    bins = [
        charts.Bin(f"{low} to {high}", max(count, 0), rows.url(low=low, high=high))
        for (low, high), count in zip(ends, counts, strict=True)
    ]
    title = "Score" if name == "score" else metric_name(name)
    return Panel(title, charts.histogram(bins, title=title))
