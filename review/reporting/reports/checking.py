"""Checking an exported report from its files alone. No Django, and no database."""

import zipfile
import zlib
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail.problems import Problems
from review.ledger.verdicts.counts import Counts
from review.reporting.reports.contents import FILES, FORMAT, SUMS, read_sums, sha256
from review.reporting.reports.reading import (
    MISSHAPEN,
    Folder,
    cell_holds,
    differences,
    read_json,
    read_lines,
    read_text,
)
from review.reporting.reports.recounting import Recount
from review.reporting.reports.tables import Row, slice_lines
from review.reporting.runs.figures import figures_from, leading_audit
from review.reporting.runs.reweighting import reweighted
from review.reporting.runs.slices import counts_by
from review.reviewing.audits.recomputing import recompute

_PROMISED = (
    *("results", "excluded", "unscored", "flagged", "mean_score", "pass_rate"),
    *("adjudicated_rate", "audited", "capability", "reliability", "posture"),
)


def verify_report(path: Path, progress: Progress = SILENT) -> dict[str, Any]:
    """`path`: a report's folder, or its zip."""
    problems, found = Problems(), dict.fromkeys(("run", "results", "trail", "sign_off"))
    with _folder(path) as folder:
        with (folder / SUMS).open("rb") as file:
            checksums = sha256(file)
        sums = read_sums(read_text(folder, SUMS))
        present = {one.name for one in folder.iterdir() if not one.name.startswith(".")}
        _check_sums(folder, sums, problems)
        if present >= FILES.keys():
            try:
                found |= _check_figures(folder, problems, progress)
            except UserError as error:
                problems.add(str(error))
            except MISSHAPEN as error:
                problems.add(f"The files are not shaped as a report's are: {error!r}.")
    unlisted = sorted(present - {SUMS, *sums, *FILES})
    files = {"files": len(sums), "checksums": checksums, "unlisted": unlisted}
    return {**problems.as_json(), **found, **files}


@contextmanager
def _folder(path: Path) -> Iterator[Folder]:
    if not path.exists():
        raise UserError(f"There is no folder {path}.")
    if path.is_dir():
        yield _with_sums(path, path)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            yield _with_sums(zipfile.Path(archive), path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"{path} is neither a report's folder nor a sound zip: {error}.") from None


def _with_sums(folder: Folder, path: Path) -> Folder:
    if not (folder / SUMS).is_file():
        raise UserError(f"{path} has no {SUMS}, so it is no report, or not a whole one.")
    return folder


def _check_sums(folder: Folder, sums: Mapping[str, str], problems: Problems) -> None:
    for name in sorted({*FILES, *sums}):
        if not (folder / name).is_file():
            problems.add(f"{name} is missing.")
        elif name not in sums:
            problems.add(f"{SUMS} does not list {name}.")
        else:
            with (folder / name).open("rb") as file:
                if sha256(file) != sums[name]:
                    problems.add(f"{name} does not match its checksum.")


def _check_figures(folder: Folder, problems: Problems, progress: Progress) -> dict[str, Any]:
    summary, facts = read_json(folder, "summary.json"), read_json(folder, "report.json")
    if facts["format"] != FORMAT:
        raise UserError(f"The report has format {facts['format']}; this release knows {FORMAT}.")
    recount, design = Recount(folder, problems), read_json(folder, "audit.json")
    progress.stage("Counting the rows", int(summary["results"]))
    rows = _shown(recount.rows(), progress)
    audited = _audited(design, rows, problems)
    deque(rows, maxlen=0)
    tallies = recount.tallies
    figures = {
        "run": facts["run"]["name"],
        "dataset": facts["dataset"]["name"],
        "version": facts["dataset"]["version"],
        "profile": facts["scoring"]["config"]["profile"],
        **figures_from(Counts.of(tallies), summary["judge"], audited),
        "reweighted": reweighted(
            counts_by(tallies, "source_dataset", "category"), facts["dataset"]["mix"]
        ),
    }
    said = {name: summary.get(name) for name in figures if name in summary or name in _PROMISED}
    _compare("summary.json", said, figures, problems)
    newest = facts["audits"][0]["figures"] if facts["audits"] else None
    _compare("report.json", {"audited": newest}, {"audited": audited}, problems)
    _check_slices(folder, tallies, problems)
    _check_prose(folder, figures, problems)
    kept = {name: facts[name] for name in ("trail", "sign_off")}
    return {"run": figures["run"], "results": figures["results"], **kept}


def _shown(rows: Iterator[Row], progress: Progress) -> Iterator[Row]:
    for row in rows:
        yield row
        progress.advance()


def _audited(design: Any, rows: Iterator[Row], problems: Problems) -> dict[str, Any] | None:
    try:
        return None if design is None else recompute(design, rows)
    except ValueError as error:
        problems.add(f"audit.json: {error}")
        return None


def _compare(name: str, said: Any, found: Any, problems: Problems) -> None:
    for path, one, other in differences(said, found):
        problems.add(f"{name} says {path} is {_brief(one)}; the rows give {_brief(other)}.")


def _brief(value: Any) -> str:
    if isinstance(value, Mapping) and "estimate" in value:
        value = value["estimate"]
    return "none" if value is None else str(value)[:80]


def _check_slices(folder: Folder, tallies: list[Any], problems: Problems) -> None:
    name = "dataset_summary.csv"
    pairs = zip_longest(read_lines(folder, name), slice_lines(tallies))
    for number, (line, found) in enumerate(pairs, 2):
        if not (line and found and all(cell_holds(line.get(k), v) for k, v in found.items())):
            problems.add(f"{name}, line {number}: the rows give other figures.")
            return


def _check_prose(folder: Folder, figures: Mapping[str, Any], problems: Problems) -> None:
    """These are what people read, so their headline must be the rows' too."""
    audited = leading_audit(figures)
    rate = audited["estimate"] if audited else figures["adjudicated_rate"]
    headline = "–" if rate is None else f"{rate:.1%}"
    ranged = audited and audited["low"] != audited["high"]
    interval = f"{audited['low']:.1%} to {audited['high']:.1%}" if audited and ranged else ""
    marks = {"summary.html": f'id="headline">{headline}<', "memo.md": f": {headline}.**"}
    for name, mark in marks.items():
        text = read_text(folder, name)
        if mark not in text or interval not in text:
            said = f"{headline} ({interval})" if interval else headline
            problems.add(f"{name} does not lead with {said}, which the rows give.")
