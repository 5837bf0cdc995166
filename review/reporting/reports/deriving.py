"""Deriving every figure and document of a report from its rows again. No Django."""

from collections.abc import Mapping
from itertools import zip_longest
from os.path import commonprefix
from typing import Any

from capbench_site.core.progress import Progress
from capbench_site.trail.problems import Problems
from review.ledger.verdicts.counts import Counts
from review.reporting.reports.contents import FORMAT
from review.reporting.reports.documents.executive import executive_summary
from review.reporting.reports.documents.memo import memo
from review.reporting.reports.documents.sections import Matter
from review.reporting.reports.first_format import false_claims
from review.reporting.reports.reading import (
    Folder,
    cell_holds,
    differences,
    read_json,
    read_lines,
    read_text,
)
from review.reporting.reports.recounting import Recount
from review.reporting.reports.scorecard import MarkedRows
from review.reporting.reports.tables import slice_lines
from review.reporting.runs.figures import figures_from
from review.reporting.runs.reweighting import reweighted
from review.reporting.runs.slices import counts_by
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.leading import leading
from review.reviewing.audits.recomputing import recompute

_PROMISED = (
    *("results", "excluded", "unscored", "flagged", "mean_score", "pass_rate"),
    *("adjudicated_rate", "audited", "capability", "reliability", "posture"),
)


class Derivation:
    def __init__(self, folder: Folder, facts: Mapping[str, Any], problems: Problems) -> None:
        self._folder, self._facts, self._problems = folder, facts, problems
        self._older = facts["format"] < FORMAT

    def check(self, progress: Progress) -> dict[str, Any]:
        """Returns the figures that the rows give."""
        folder, facts = self._folder, self._facts
        summary, recount = read_json(folder, "summary.json"), Recount(folder, self._problems)
        progress.stage("Counting the rows", int(summary["results"]))
        for _ in recount.rows():
            progress.advance()
        leader, described = self._descriptions()
        tallies, audited = recount.tallies, self._audited(leader, described)
        marked = MarkedRows(folder, facts.get("scorecards", ()))
        counts, groups = Counts.of(tallies), counts_by(tallies, "source_dataset", "category")
        figures = {
            "run": facts["run"]["name"],
            "dataset": facts["dataset"]["name"],
            "version": facts["dataset"]["version"],
            "profile": facts["scoring"]["config"]["profile"],
            **figures_from(
                counts, summary["judge"], audited, summary.get("scorer"), first_release=self._older
            ),
            "reweighted": reweighted(groups, facts["dataset"]["mix"]),
            "scorecard": marked.scorecard(described),
        }
        stated = {*summary, *_PROMISED} if self._older else figures
        said = {name: summary.get(name) for name in figures if name in stated}
        self._compare("summary.json", said, figures)
        _check_slices(folder, tallies, self._problems)
        if self._older:
            for problem in false_claims(folder, figures, facts["audits"]):
                self._problems.add(problem)
        else:
            bands = {name: recount.bands[name] for name in facts["bands"]}
            derived = {"bands": bands, "causes": marked.causes(leader if audited else None)}
            self._compare("report.json", {name: facts[name] for name in derived}, derived)
            self._check_documents(Matter(summary, facts, counts, tallies, bands))
        return figures

    def _descriptions(self) -> tuple[Any, list[Any]]:
        """The leading audit's, and all of them, newest first. Format 1 has only the one."""
        leader = read_json(self._folder, "audit.json")
        others = [] if self._older else read_json(self._folder, "other_audits.json")
        return leader, sorted(filter(None, [leader, *others]), key=lambda one: -one["audit"])

    def _audited(self, leader: Any, described: list[Any]) -> dict[str, Any] | None:
        """Holds each audit's entry to the rows."""
        entries = self._facts["audits"][: 1 if self._older else None]
        listed = [entry["id"] for entry in entries]
        self._compare(
            "report.json", {"audits": listed}, {"audits": [d["audit"] for d in described]}
        )
        found = [self._recomputed(description) for description in described]
        audited = leading(found)
        for entry, description, figures in zip(entries, described, found, strict=False):
            given = _entry(description, figures) | {"headline": description is leader}
            said = {**entry, "withdrawn": bool(entry.get("withdrawn_at"))}
            name = f"report.json, on audit {entry['id']},"
            self._compare(name, {key: said.get(key) for key in given}, given)
        if audited and audited["audit"] != leader["audit"]:
            self._problems.add(f"audit.json is not of audit {audited['audit']}, which leads.")
        return audited

    def _recomputed(self, description: Mapping[str, Any]) -> dict[str, Any] | None:
        try:
            return recompute(description, read_lines(self._folder, "results.json"))
        except ValueError as error:
            self._problems.add(f"audit.json: {error}")
            return None

    def _check_documents(self, matter: Matter) -> None:
        for name, write in (("summary.html", executive_summary), ("memo.md", memo)):
            said, given = read_text(self._folder, name), write(matter)
            if said != given:
                at = max(len(commonprefix([said, given])) - 20, 0)  # noqa: RUF071
                self._problems.add(
                    f"{name} is not what the rows give: it says {said[at : at + 60]!r} "
                    f"for {given[at : at + 60]!r}."
                )

    def _compare(self, name: str, said: Any, found: Any) -> None:
        for path, one, other in differences(said, found, older=self._older):
            self._problems.add(
                f"{name} says {path} is {_brief(one)}; the rows give {_brief(other)}."
            )


def _entry(description: Mapping[str, Any], figures: Mapping[str, Any] | None) -> dict[str, Any]:
    """What report.json must say of an audit."""
    criteria = Criteria(description["least_accuracy"], description["most_critical"])
    found = {"seed": description["seed"], "withdrawn": bool(description.get("withdrawn"))}
    if figures is None:
        return {**found, "figures": None, "criteria": criteria.against(None), "judged": 0}
    shared = ("criteria", "judged", "size", "finished")
    return {**found, "figures": figures, **{name: figures[name] for name in shared}}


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
