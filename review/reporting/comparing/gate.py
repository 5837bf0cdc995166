"""Whether a candidate may pass in CI."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from capbench_site.core.wording import counted
from evaluation.gates import FAILED, MOST_UNSCORED, PASSED, SLACK, TOO_MANY_UNSCORED, in_points
from review.ledger.scorecards.aspects import column_key
from review.reporting.comparing.wording import FIGURES, audited_line, interval, metric_line, points
from review.reviewing.audits.leading import finished_part


@dataclass(frozen=True)
class Gate:
    figure: str | None = None  # None: audited where a shared audit is finished, else adjudicated
    margin: float = 0.0
    beyond_noise: bool = False
    most_unscored: float = MOST_UNSCORED

    def judge(self, found: Mapping[str, Any]) -> dict[str, Any]:
        if self.figure and self.figure not in FIGURES:
            return self._judge_a_mean(self.figure, found)
        figure, tested = self._tested(found)
        subject = f"{FIGURES[figure]} of {found['candidate']}"
        unscored = tested.get("unscored", found["unscored"]) / found["shared"]
        if tested["difference"] is None or unscored > self.most_unscored + SLACK:
            status = TOO_MANY_UNSCORED
            reason = (
                f"Not tested: {self._why_not(unscored)}. The {subject} was to be tested, with a "
                f"margin of {in_points(self.margin)}."
            )
        else:
            excuse = self._is_worse(tested) and self._excuse(figure, tested)
            status = FAILED if self._is_worse(tested) and not excuse else PASSED
            tasks = counted(tested.get("tasks") or found["shared"], "shared task")
            reason = (
                f"{'Regression' if status else 'No regression'}: the {subject} differs by "
                f"{points(tested['difference'])} points ({interval(tested)}) on {tasks}. "
                f"{excuse or ''}The margin is {in_points(self.margin)}"
                f"{', for the top of the interval' if self.beyond_noise else ''}."
            )
        return {"figure": figure, "margin": self.margin, "status": status, "reason": reason}

    def _judge_a_mean(self, figure: str, found: Mapping[str, Any]) -> dict[str, Any]:
        """More is taken to be better, and the margin is in the figure's own units."""
        lines = {**found["metrics"], **found["scorecard"]}
        line = next(
            (one for name, one in lines.items() if column_key(name) == column_key(figure)), None
        )
        if line is None:
            raise unknown("figure that both runs have", figure, [*FIGURES, *lines])
        if audited := finished_part(line.get("audited")):
            line = audited_line(line, audited)
        lacking = found["unscored"] if audited else found["shared"] - line["tasks"]
        missing = lacking / found["shared"]
        _, tasks, _, _, gap, ends = metric_line(line)
        if missing > self.most_unscored + SLACK:
            status = TOO_MANY_UNSCORED
            reason = (
                f"Not tested: {missing:.1%} of the shared tasks lack {figure} in one run or both, "
                f"and at most {self.most_unscored * 100:g}% may."
            )
        else:
            status = FAILED if self._is_worse(line) else PASSED
            reason = (
                f"{'Regression' if status else 'No regression'}: the {'audited ' * bool(audited)}"
                f"mean {figure} of {found['candidate']} differs by {gap} ({ends}) on {tasks} "
                f"tasks. The margin is {self.margin:g}."
            )
        return {"figure": figure, "margin": self.margin, "status": status, "reason": reason}

    def _why_not(self, unscored: float) -> str:
        if unscored <= self.most_unscored + SLACK and unscored < 1:
            return "the shared tasks have no reference to be scored against, and need review"
        return (
            f"{unscored:.1%} of the shared tasks are unscored, and at most "
            f"{self.most_unscored * 100:g}% may be"
        )

    def _is_worse(self, tested: Mapping[str, Any]) -> bool:
        top = tested.get("population", tested)["high"]
        value = top if self.beyond_noise else tested["difference"]
        return value is not None and value < -self.margin - SLACK

    def _excuse(self, figure: str, tested: Mapping[str, Any]) -> str:
        """Reviewing must never be what fails a candidate that is as good."""
        if figure == "adjudicated_rate" and not self._is_worse(tested["uneven"]["strict"]):
            return "That comes of answers that were reviewed in one run only. "
        unseen = figure == "audited" and not tested["regressions_found"]
        if unseen and tested["high"] >= -self.margin - SLACK:
            return "That is within the audit's noise, and people found no answer that got worse. "
        return ""

    def _tested(self, found: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
        audited = finished_part(found["audited"])
        figure = self.figure or ("audited" if audited else "adjudicated_rate")
        if figure != "audited":
            return figure, found["metric"] if figure == "pass_rate" else found
        if not audited:
            raise UserError(
                f"{found['baseline']} and {found['candidate']} share no finished audit."
            )
        return figure, {**audited, "difference": audited["estimate"]}
