"""Whether a candidate may pass in CI."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.core.errors import UserError
from evaluation.gates import FAILED, MOST_UNSCORED, PASSED, SLACK, TOO_MANY_UNSCORED, in_points
from review.reporting.comparing.wording import FIGURES, interval, points


@dataclass(frozen=True)
class Gate:
    figure: str | None = None  # None: audited where a shared audit is finished, else adjudicated
    margin: float = 0.0
    beyond_noise: bool = False
    most_unscored: float = MOST_UNSCORED

    def judge(self, found: Mapping[str, Any]) -> dict[str, Any]:
        figure, tested = self._tested(found)
        unscored = 1 - tested.get("tasks", found["tasks"]) / found["shared"]
        if tested["difference"] is None or unscored > self.most_unscored + SLACK:
            status = TOO_MANY_UNSCORED
            reason = (
                f"Not tested: {unscored:.1%} of the shared tasks are unscored, and at most "
                f"{self.most_unscored * 100:g}% may be. The {FIGURES[figure]} of "
                f"{found['candidate']} was to be tested, with a margin of "
                f"{in_points(self.margin)}."
            )
        else:
            value = tested["high"] if self.beyond_noise else tested["difference"]
            status = FAILED if value < -self.margin - SLACK else PASSED
            reason = (
                f"{'Regression' if status else 'No regression'}: the {FIGURES[figure]} of "
                f"{found['candidate']} differs by {points(tested['difference'])} points "
                f"({interval(tested)}) on {found['shared']:,} shared tasks. "
                f"The margin is {in_points(self.margin)}"
                f"{', for the top of the interval' if self.beyond_noise else ''}."
            )
        return {"figure": figure, "margin": self.margin, "status": status, "reason": reason}

    def _tested(self, found: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
        audited = found["audited"] if found["audited"] and found["audited"]["finished"] else None
        figure = self.figure or ("audited" if audited else "adjudicated_rate")
        if figure != "audited":
            return figure, found["metric"] if figure == "pass_rate" else found
        if not audited:
            raise UserError(
                f"{found['baseline']} and {found['candidate']} share no finished audit."
            )
        return figure, {**audited, "difference": audited["estimate"]}
