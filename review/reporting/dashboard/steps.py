"""What to do next about a run, the most useful first."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse

from capbench_site.accounts.models import Role, User
from capbench_site.core.wording import counted
from review.reporting.dashboard.overview import Overview
from review.reporting.runs.cautions import is_uncalibrated, suits_calibrated_qa
from review.reporting.runs.ratings import is_tight
from review.reporting.sign_offs.selectors import is_current, last_sign_off

MOST = 3


@dataclass(frozen=True)
class Step:
    action: str
    why: str
    url: str
    role: Role


def next_steps(overview: Overview, user: User) -> list[tuple[Step, bool]]:
    """Each with whether this person may do it. Those that they may come first."""
    steps = [*_mending(overview), *_auditing(overview), _closing(overview)]
    marked = [(step, user.has_role(step.role)) for step in steps]
    return sorted(marked, key=lambda pair: not pair[1])[:MOST]


def _mending(overview: Overview) -> Iterator[Step]:
    run, counts = overview.run, overview.counts
    if counts.escalated:
        why = "Reviewers disagreed, were unsure, or blamed the task. Nothing changes until then."
        url = f"{reverse('review')}?run={run.pk}&queue=escalated"
        yield Step(f"Resolve {counted(counts.escalated, 'case')}", why, url, Role.CURATOR)
    if counts.unscored and run.origin.get("failed"):
        why, url = "Failed calls count neither way.", reverse("asked-run", args=[run.pk])
        yield Step(f"Retry {counted(run.origin['failed'], 'call')}", why, url, Role.CURATOR)
    if suits_calibrated_qa(run, overview.spread):
        why = "It reads answers given in a sentence. Decisions and the old scores are kept."
        url = f"{reverse('run-scoring', args=[run.pk])}?profile=calibrated_qa"
        yield Step("Score with calibrated_qa", why, url, Role.CURATOR)


def _auditing(overview: Overview) -> Iterator[Step]:
    run, counts = overview.run, overview.counts
    plan, audit = reverse("audit-plan", args=[run.pk]), overview.audit
    tab = reverse("run-audits", args=[run.pk])
    if audit is None:
        if counts.sources["metric"] + counts.sources["judge"] + counts.undecided:
            why = "People judge a small random sample blind, for a rate with an interval."
            yield Step("Plan an audit", why, plan, Role.ADMINISTRATOR)
        unsure = counts.undecided or is_uncalibrated(run, overview.spread)
        if unsure and not overview.summary["judge"]["judged"]:
            why = "Scores say little about these answers. Its rulings also make an audit narrower."
            yield Step("Ask a judge", why, reverse("run-judge", args=[run.pk]), Role.CURATOR)
    elif not audit["finished"]:
        why = f"{audit['decided']:,} of its {audit['size']:,} cases are decided. They come first."
        yield Step("Finish the audit", why, tab, Role.REVIEWER)
    elif any(line["status"] == "not yet known" for line in audit["criteria"]):
        why = "The interval is too wide to settle the acceptance criteria."
        yield Step("Extend the audit", why, f"{tab}#extend", Role.ADMINISTRATOR)
    elif overview.summary["reliability"] != "High" and not is_tight(audit["figures"]):
        why = "An audit within ±3 points clears doubt about the automatic scores."
        yield Step("Extend the audit", why, f"{tab}#extend", Role.ADMINISTRATOR)


def _closing(overview: Overview) -> Step:
    url, signed = reverse("run-report", args=[overview.run.pk]), last_sign_off(overview.run)
    if signed and is_current(signed, overview.summary):
        return Step("Read the signed report", "Its figures still stand.", url, Role.VIEWER)
    if signed:
        why = "The figures have moved since the last sign-off."
        return Step("Sign the run off again", why, url, Role.ADMINISTRATOR)
    if overview.headline.tone == "good":
        why = "That freezes a report which anyone can check."
        return Step("Sign the run off", why, url, Role.ADMINISTRATOR)
    return Step("Read the report", "It says where the run stands today.", url, Role.VIEWER)
