from collections.abc import Mapping
from typing import Any

from capbench_site.core.canonical import digest, timestamp
from evaluation.runs.models import Run
from review.reporting.sign_offs.models import SignOff

_FIGURES = (
    *("version", "profile", "results", "excluded", "unscored", "critical", "mean_score"),
    *("pass_rate", "adjudicated_rate", "capability", "reliability", "posture"),
)
_AUDITED = ("audit", "estimate", "low", "high", "finished")


def figures_digest(summary: Mapping[str, Any]) -> str:
    """Of what a signer vouches for. Floats go as text, which a JSON column cannot respell."""
    audited = summary["audited"] or {}
    values = [*(summary[name] for name in _FIGURES), *(audited.get(name) for name in _AUDITED)]
    return digest([f"{v:.9f}" if isinstance(v, int | float) else v for v in values])


def last_sign_off(run: Run) -> SignOff | None:
    return run.sign_offs.select_related("by").order_by("-pk").first()


def is_current(signed: SignOff, summary: Mapping[str, Any]) -> bool:
    return figures_digest(signed.summary) == figures_digest(summary)


def digest_of(signed: SignOff) -> str:
    """What the audit trail vouches for. Stored trails depend on this exact list."""
    return digest(
        [
            [signed.run_id, signed.by_id, timestamp(signed.at), signed.note, signed.checksums],
            [signed.head_number, signed.head_hash, figures_digest(signed.summary)],
        ]
    )
