"""Continuing an audit with more tasks. All its labels go on counting."""

import hashlib
import uuid
from dataclasses import dataclass, replace

import numpy as np
from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from capbench_site.trail.models import TrailEntry
from evaluation.runs.models import Run
from review.reviewing.audits import design
from review.reviewing.audits.drawing import ERASED, Cost, Order, check_size, lock_runs, priced
from review.reviewing.audits.estimating import EXCLUDED
from review.reviewing.audits.models import Audit
from review.reviewing.audits.packing import design_of, pack_keys, sample_of, unpack_keys
from review.reviewing.audits.serving import start_serving
from review.reviewing.audits.standing import labels_of

MOVED = "The audit has changed since you read it, so nothing was added. Read it again."


@dataclass(frozen=True)
class Extension:
    audit: Audit
    runs: list[Run]
    seed: int
    places: np.ndarray
    cost: Cost

    @property
    def task_pks(self) -> list[int]:
        return unpack_keys(self.audit.tasks)[self.places].tolist()


def plan_extension(*, audit: Audit, size: int, seed: int | None = None) -> Extension:
    """Without a seed it takes the audit's own, so planning again gives the same tasks."""
    Order(size=size, seed=seed).check()
    if audit.withdrawn_at:
        raise UserError(f"Audit {audit.pk} was withdrawn. Draw another.")
    parts = list(
        audit.parts.filter(run__scoring__isnull=False).select_related("run").order_by("pk")
    )
    if not parts:
        raise UserError(ERASED)
    seed, designs = audit.seed if seed is None else seed, [design_of(part) for part in parts]
    gone = np.any([labels_of(part).people == EXCLUDED for part in parts], axis=0)
    places = design.extension(designs, size, seed, gone)
    if not len(places):
        raise UserError(f"Audit {audit.pk} has drawn every task that it can.")
    check_size(audit.drawn + len(places))
    first, runs = designs[0], [part.run for part in parts]
    sample, earlier = np.append(first.sample, places), (*first.earlier, len(first.sample))
    longer = replace(first, sample=sample, earlier=earlier)
    cost = priced(runs, unpack_keys(audit.tasks), design.frozen_frame(designs), longer)
    return Extension(audit, runs, seed, places, cost)


@transaction.atomic
def extend_audit(*, extension: Extension, by: User | None, token: uuid.UUID | None = None) -> None:
    """The same token again adds nothing."""
    lock_runs(extension.runs)
    audit, token = Audit.objects.get(pk=extension.audit.pk), token or uuid.uuid4()
    if was_done(token):
        return
    if audit.drawn != extension.audit.drawn or audit.withdrawn_at:
        raise UserError(MOVED)
    audit.added = pack_keys(np.append(sample_of(audit)[audit.size :], extension.places))
    audit.extensions.append(len(extension.places))
    audit.announced = False
    audit.save(update_fields=["added", "extensions", "announced"])
    start_serving(audit)
    said = {"size": len(extension.places), "seed": extension.seed, "token": token.hex}
    for run in extension.runs:
        chain.record(
            by, "audit.extended", run, audit=audit.pk, digest=_digest(extension.places), **said
        )


def was_done(token: uuid.UUID) -> bool:
    return TrailEntry.objects.filter(action="audit.extended", content__contains=token.hex).exists()


def digests_of(audit: Audit) -> list[str]:
    """One for each extension, as the trail has them."""
    *pieces, rest = np.split(sample_of(audit), np.cumsum([audit.size, *audit.extensions]))[1:]
    return [_digest(piece) for piece in ([*pieces, rest] if len(rest) else pieces)]


def _digest(places: np.ndarray) -> str:
    return hashlib.sha256(places.astype("<i8").tobytes()).hexdigest()
