"""Whether a candidate may pass in CI."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.errors import UserError
from review.comparing.wording import FIGURES, interval, points

PASSED, REGRESSED, TOO_MANY_UNSCORED = 0, 1, 3
MOST_UNSCORED = 0.05


@dataclass(frozen=True)
class Gate:
    figure: str | None = None  # None: audited where a shared audit is finished, else adjudicated
    margin: float = 0.0
    beyond_noise: bool = False
    most_unscored: float = MOST_UNSCORED

    def check(self) -> None:
        for name, rate in (("margin", self.margin), ("share of unscored", self.most_unscored)):
            if not 0 <= rate <= 1:
                raise UserError(f"The {name} must be a rate from 0 to 1, as 0.02; not {rate:g}.")

    def judge(self, found: Mapping[str, Any]) -> dict[str, Any]:
        figure, tested = self._tested(found)
        unscored = 1 - tested.get("tasks", found["tasks"]) / found["shared"]
        if tested["difference"] is None or unscored > self.most_unscored + 1e-12:
            status = TOO_MANY_UNSCORED
            reason = (
                f"Not tested: {unscored:.1%} of the shared tasks are unscored, and at most "
                f"{self.most_unscored * 100:g}% may be."
            )
        else:
            value = tested["high"] if self.beyond_noise else tested["difference"]
            status = REGRESSED if value < -self.margin - 1e-12 else PASSED
            reason = (
                f"{'Regression' if status else 'No regression'}: the {FIGURES[figure]} of "
                f"{found['candidate']} differs by {points(tested['difference'])} points "
                f"({interval(tested)}). The margin is {self.margin * 100:g} points"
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
