"""What a judge makes of a matchup, beside what people do. It changes no figure of theirs."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from review.reviewing.judge.models import PairReply
from review.reviewing.matchups.figures import DECISIVE, Ruled, Standing
from review.reviewing.matchups.models import Better
from review.statistics.agreement import cohens_kappa
from review.statistics.preferences import Wins, win_rate
from review.statistics.proportions import wilson


@dataclass(frozen=True)
class Judged:
    ruled: Ruled
    replies: list[PairReply]  # both orders; none for equal answers

    @property
    def failed(self) -> bool:
        return any(reply.failure for reply in self.replies)

    @property
    def picks(self) -> set[str]:
        return {reply.better if reply.better in DECISIVE else Better.TIE for reply in self.replies}

    @property
    def judge(self) -> str:
        """A judge whose two orders disagree has said tie."""
        return str(min(self.picks) if len(self.picks) == 1 else Better.TIE)

    @property
    def people(self) -> str:
        first, second = self.ruled.wins
        return str(
            Better.TIE if first == second else Better.FIRST if first > second else Better.SECOND
        )


@dataclass(frozen=True)
class PairJudge:
    model: str
    standing: Standing
    replies: dict[int, list[PairReply]]  # by pair

    @cached_property
    def start(self) -> list[Judged]:
        """As far as the order has been asked both ways. It ends on a reply, as people's does."""
        every = [
            Judged(ruled, self.replies.get(ruled.pair.pk, [])) for ruled in self.standing.pairs
        ]
        start = list(takewhile(lambda one: one.ruled.pair.equal or len(one.replies) == 2, every))
        while 0 < len(start) < len(every) and start[-1].ruled.pair.equal:
            start.pop()
        return start

    @cached_property
    def checked(self) -> list[Judged]:
        """Within people's finished start, or skipping hard pairs would flatter."""
        shared = self.start[: len(self.standing.start)]
        return [one for one in shared if one.replies and not one.failed]

    @property
    def differing(self) -> list[Judged]:
        return [one for one in self.checked if one.judge != one.people]

    def figures(self, candidate_pk: int) -> dict[str, Any]:
        judged = [one for one in self.start if not one.failed]
        is_second = candidate_pk == self.standing.matchup.second_id
        sides = DECISIVE if is_second else DECISIVE[::-1]
        wins = [Wins(*(one.judge == side for side in sides)) for one in judged]
        rate, low, high = win_rate(wins) if wins else (None, None, None)
        picked = [
            (one.ruled.pair, r) for one in judged for r in one.replies if r.better in DECISIVE
        ]
        return {
            **{"model": self.model, "win_rate": rate, "low": low, "high": high},
            **{"judged": len(judged), "size": len(self.standing.pairs)},
            "failures": len(self.start) - len(judged),
            "orders_differ": sum(len(one.picks) > 1 for one in judged),
            "shown_first": _share([r.swapped == (r.better == Better.SECOND) for _, r in picked]),
            "longer": _share([r.better == pair.longer for pair, r in picked if pair.longer]),
            "people": self._against_people(),
        }

    def _against_people(self) -> dict[str, Any] | None:
        pairs = Counter((one.judge, one.people) for one in self.checked)
        found = _share([one.judge == one.people for one in self.checked])
        return found and {**found, "kappa": cohens_kappa(pairs)}


def _share(picks: list[bool]) -> dict[str, Any] | None:
    if not picks:
        return None
    low, high = wilson(sum(picks), len(picks))
    return {"share": sum(picks) / len(picks), "low": low, "high": high, "of": len(picks)}


def judges_of(standing: Standing) -> dict[str, PairJudge]:
    found: dict[str, dict[int, list[PairReply]]] = defaultdict(lambda: defaultdict(list))
    replies = PairReply.objects.filter(pair__places__matchup=standing.matchup)
    for reply in replies.defer("text").order_by("model", "swapped"):
        found[reply.model][reply.pair_id].append(reply)
    return {model: PairJudge(model, standing, by_pair) for model, by_pair in found.items()}
