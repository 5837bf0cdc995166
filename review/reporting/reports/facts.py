"""What a report rests on: the version, the configuration, the audits and the trail."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from capbench_site.core.canonical import digest, timestamp
from capbench_site.trail.models import TrailEntry
from datasets.catalogue.benchmarks import BENCHMARKS
from evaluation.runs.models import Run
from review.ledger.scorecards.cards import card_from
from review.reporting.causes.selectors import Causes
from review.reporting.dashboard.overview import Overview
from review.reporting.reports.contents import FORMAT
from review.reporting.reports.documents.sections import Matter
from review.reporting.runs.cautions import is_uncalibrated
from review.reporting.runs.slices import counts_by


def facts_of(overview: Overview, sign_off: Mapping[str, Any] | None = None) -> dict[str, Any]:
    run, scoring = overview.run, overview.run.scoring
    assert scoring
    entry = TrailEntry.objects.latest("number") if sign_off else _last_change(run)
    return {
        "format": FORMAT,
        "run": {
            "name": run.name,
            "model": run.model,
            "fingerprint": run.fingerprint,
            "created_at": timestamp(run.created_at),
            "origin": run.origin,
        },
        "dataset": {
            "name": run.dataset.name,
            "version": scoring.version.number,
            "fingerprint": scoring.version.fingerprint,
            "tasks": scoring.version.task_count,
            "scope": _scope(run, scoring.version.task_count),
            "mix": overview.spread.mix,
        },
        "scoring": {"config": scoring.config, "fingerprint": digest(scoring.config)},
        "audits": overview.audits,
        "scorecards": _scorecards(run),
        "causes": Causes(run, overview.reader).counted(),
        "bands": overview.spread.bands,
        "calibrated": not is_uncalibrated(run, overview.spread),
        "trail": entry and {"number": entry.number, "hash": entry.hash, "at": timestamp(entry.at)},
        "sign_off": sign_off,
    }


def matter_of(overview: Overview, facts: Mapping[str, Any]) -> Matter:
    """A histogram would give a blind case's score away."""
    bands = {} if overview.hidden else facts["bands"]
    return Matter(overview.summary, facts, overview.counts, overview.visible, bands)


def _last_change(run: Run) -> TrailEntry | None:
    """Not the head: writing a report adds an entry, and the next report must be the same."""
    runs = Run.objects.filter(dataset=run.dataset_id).values_list("pk", flat=True)
    subjects = [f"dataset:{run.dataset_id}", *(f"run:{pk}" for pk in runs)]
    entries = TrailEntry.objects.filter(subject__in=subjects).exclude(action__endswith="exported")
    return entries.order_by("-number").first()


def _scorecards(run: Run) -> list[dict[str, Any]]:
    """Every version, oldest first, since a mark counts only while its aspect means the same."""
    cards = map(card_from, run.dataset.scorecards.order_by("version"))
    return [{"version": c.version, "aspects": [a.to_json() for a in c.aspects]} for c in cards]


def _scope(run: Run, tasks: int) -> str:
    plan = run.origin.get("plan") or {}
    if run.result_count == tasks:
        return f"all {tasks:,} tasks"
    part = f"{run.result_count:,} of {tasks:,} tasks"
    return f"{part}, a {plan['strategy']} sample, seed {plan['seed']}" if plan.get("size") else part


def manifest_lines(
    overview: Overview, facts: Mapping[str, Any], splits: Mapping[str, Collection[str]]
) -> Iterator[dict[str, Any]]:
    """One for each source and profile. `splits`: what each source's tasks name as theirs."""
    run, dataset, config = overview.run, facts["dataset"], facts["scoring"]["config"]
    for (source, profile), n in counts_by(overview.tallies, "source_dataset", "profile").items():
        benchmark = BENCHMARKS.get(source)
        yield {
            "run": run.name,
            "model": run.model,
            "dataset": dataset["name"],
            "version": dataset["version"],
            "scope": dataset["scope"],
            "source": source,
            "split": ", ".join(sorted(splits.get(source, ()))),
            "profile": profile,
            "results": n.results,
            "excluded": n.excluded,
            "similarity": config.get("similarity"),
            "fingerprint": dataset["fingerprint"],
            "sample_fingerprint": run.origin.get("plan", {}).get("fingerprint"),
            "run_fingerprint": run.fingerprint,
            "scoring_fingerprint": facts["scoring"]["fingerprint"],
            "credit": benchmark.credit if benchmark else "",
        }


def split_of(metadata: Mapping[str, Any]) -> str:
    """A task's own word for it, or the catalogue's where the task came through the catalogue."""
    if named := metadata.get("split") or metadata.get("source_split"):
        return str(named)[:60]
    benchmark = BENCHMARKS.get(str(metadata.get("source_dataset")))
    return benchmark.split if benchmark and "source_cache_path" in metadata else ""
