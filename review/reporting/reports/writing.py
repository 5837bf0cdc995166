"""Writing every file of a report into an empty folder, in flat memory."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from capbench_site.core.bulk import pages_of
from capbench_site.core.progress import Progress
from capbench_site.signing import keys
from datasets.reading.spools import Spool
from datasets.tasks.selectors import states_of
from datasets.tasks.state import QualityFlag
from datasets.writing import stream_rows
from evaluation.asking.checkpoints import checkpoint_rows
from evaluation.runs.models import Run
from review.ledger.exports.rows import rows_of
from review.ledger.verdicts.models import Value, Verdict
from review.ledger.verdicts.moments import one_moment_of
from review.reporting.dashboard.overview import Overview
from review.reporting.proof.verifying import refuse_unless_sound
from review.reporting.reports import tables
from review.reporting.reports.contents import FILES, SIGNATURE, SUMS, sha256, signed_text, sums_text
from review.reporting.reports.documents.executive import executive_summary
from review.reporting.reports.documents.memo import memo
from review.reporting.reports.facts import facts_of, manifest_lines, matter_of, split_of
from review.reviewing.audits.listing import descriptions_of

BATCH = 1000
MOST_SPLITS = 10


@dataclass(frozen=True)
class Written:
    summary: dict[str, Any]
    facts: dict[str, Any]
    checksums: str  # the SHA-256 of SHA256SUMS, which stands for the whole report


def write_files(
    run: Run, folder: Path, progress: Progress, sign_off: Mapping[str, Any] | None = None
) -> Written:
    """Reviewers go on meanwhile, and every file tells of the same moment."""
    with one_moment_of([run], progress) as watched:
        if sign_off:
            refuse_unless_sound(run.dataset, watched)
        overview = Overview(run)
        facts, rows = facts_of(overview, sign_off), _Rows(run)
        watched.stage("Writing the results", overview.counts.results)
        _save_rows(folder / "results.json", rows.read(watched))
        _save_rows(folder / "checkpoint.jsonl", _shown(checkpoint_rows(run), run, watched))
        _save_audits(folder, facts["audits"], descriptions_of(run))
    progress.stage("Writing the tables")
    matter = matter_of(overview, facts)
    _save(folder / "summary.html", [executive_summary(matter).encode()])
    _save(folder / "memo.md", [memo(matter).encode()])
    _save_json(folder / "summary.json", overview.summary, indent=2)
    _save_json(folder / "report.json", facts, indent=2, sort_keys=True)
    rows.save_tables(folder)
    _save_rows(folder / "dataset_summary.csv", tables.slice_lines(overview.tallies))
    _save_rows(folder / "dataset_manifest.csv", manifest_lines(overview, facts, rows.splits))
    _seal(folder)
    return Written(overview.summary, facts, checksum(folder / SUMS))


def _save_audits(folder: Path, audits: list[Any], descriptions: list[Any]) -> None:
    leader = next((at for at, audit in enumerate(audits) if audit["headline"]), None)
    _save_json(folder / "audit.json", None if leader is None else descriptions.pop(leader))
    _save_json(folder / "other_audits.json", descriptions)


def _seal(folder: Path) -> None:
    sums = {name: checksum(folder / name) for name in FILES if name != SIGNATURE}
    signature = {"public_key": keys.public_key(), "signature": keys.sign(signed_text(sums))}
    _save_json(folder / SIGNATURE, {"algorithm": "Ed25519", **signature}, indent=2)
    _save(folder / SUMS, [sums_text({**sums, SIGNATURE: checksum(folder / SIGNATURE)})])


def _save_json(path: Path, value: Any, **options: Any) -> None:
    _save(path, [json.dumps(value, **options).encode(), b"\n"])


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return sha256(file)


class _Rows:
    """One pass over the verdicts feeds every table."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._results, self._diagnostics = Spool(), Spool()
        self._decisions, self._exclusions = Spool(), Spool()
        self._result_columns: dict[str, None] = {}
        self._metrics: set[str] = set()
        self.splits: dict[str, set[str]] = defaultdict(set)

    def read(self, progress: Progress) -> Iterator[dict[str, Any]]:
        verdicts = Verdict.objects.filter(run=self._run).select_related("result", "task", "score")
        for batch in pages_of(verdicts, "position", BATCH):
            # An exclusion also reaches a run that stays on an older version.
            out = (verdict.task for verdict in batch if verdict.value == Value.EXCLUDED)
            excluded = states_of(out, self._run.dataset.version)
            for verdict, row in zip(batch, rows_of(batch), strict=True):
                self._keep(verdict, row)
                for line in tables.exclusion_lines(row):
                    flags = excluded[verdict.task_id].quality_flags
                    reason = flags.get(QualityFlag.EXCLUDE_FROM_SCORE, {}).get("reason", "")
                    self._exclusions.append({**line, "reason": reason})
                yield row
            progress.advance(len(batch))

    def _keep(self, verdict: Verdict, row: dict[str, Any]) -> None:
        self._result_columns = self._result_columns or dict.fromkeys(row)
        self._metrics.update(row["metrics"])
        self._results.append(row)
        self._diagnostics.append({**tables.diagnostic_line(row), **_explained(verdict)})
        for line in tables.decision_lines(row):
            self._decisions.append(line)
        splits = self.splits[verdict.source_dataset]
        if len(splits) < MOST_SPLITS and (split := split_of(row["metadata"])):
            splits.add(split)

    def save_tables(self, folder: Path) -> None:
        first: tables.Row = next(iter(self._diagnostics), {})
        diagnosed = [*(n for n in first if n not in self._metrics), *sorted(self._metrics)]
        _save_rows(folder / "results.csv", self._results, list(self._result_columns))
        _save_rows(folder / "diagnostics.csv", self._diagnostics, diagnosed)
        _save_rows(folder / "decisions.csv", self._decisions, tables.DECISION_COLUMNS)
        _save_rows(folder / "exclusions.csv", self._exclusions, tables.EXCLUSION_COLUMNS)


def _explained(verdict: Verdict) -> dict[str, Any]:
    explanation = verdict.score.explanation
    return {
        "why": " ".join(reason for _, reason in sorted(explanation.get("flags", {}).items())),
        "queue": verdict.queue,
        "matched_reference": explanation.get("reference"),
        "read": explanation.get("read"),
        "pass_mark": explanation.get("threshold"),
        "encoder": explanation.get("encoder"),
        "source": verdict.source_dataset,
        "category": verdict.category,
        "subcategory": verdict.subcategory,
    }


def _shown(rows: Iterable[tables.Row], run: Run, progress: Progress) -> Iterator[tables.Row]:
    progress.stage("Writing the checkpoint", run.result_count or 0)
    for number, row in enumerate(rows, 1):
        yield row
        if not number % BATCH:
            progress.advance(BATCH)


def _save_rows(
    path: Path, rows: Iterable[tables.Row], columns: Sequence[str] | None = None
) -> None:
    _save(path, stream_rows(rows, path.suffix, columns=columns))


def _save(path: Path, content: Iterable[bytes]) -> None:
    with path.open("xb") as file:
        file.writelines(content)
        file.flush()
        os.fsync(file.fileno())
