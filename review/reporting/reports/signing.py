"""Signing a run off. The report's own bytes are kept, so no later work or release can move them."""

import uuid
from typing import Any

from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.canonical import timestamp
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.text import storable
from capbench_site.files import store
from capbench_site.files.models import StoredFile
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.reporting.reports.packing import keeping, pack
from review.reporting.sign_offs.models import SignOff
from review.reporting.sign_offs.selectors import (
    digest_of,
    figures_digest,
)

LONGEST_NOTE = 2000
MOVED = "The figures have changed since you read them, so nothing was signed. Read them again."


def clean_note(note: str) -> str:
    note = storable(note).replace("\r\n", "\n").strip()
    if len(note) > LONGEST_NOTE:
        raise UserError(f"The note is longer than {LONGEST_NOTE:,} characters.")
    return note


def sign_off(
    *,
    run: Run,
    by: User | None,
    note: str = "",
    token: uuid.UUID | None = None,
    seen: str = "",
    progress: Progress = SILENT,
) -> SignOff:
    """The same token again returns the first. `seen`: the digest of the figures that were read."""
    if by and not by.is_administrator:
        raise UserError("Only an administrator can sign a run off.")
    signed = SignOff(run=run, by=by, note=clean_note(note), token=token or uuid.uuid4())
    with held(f"signing:{run.pk}"):
        if earlier := SignOff.objects.filter(token=signed.token).first():
            if earlier.run_id != run.pk:
                raise UserError("That token belongs to another sign-off.")
            return earlier
        signed.at = timezone.now()
        signature = {"by": by and by.username, "at": timestamp(signed.at), "note": signed.note}
        signed.file, written = pack(run, by, progress, signature)
        if seen and seen != figures_digest(written.summary):
            store.discard(signed.file)
            raise UserError(MOVED)
        head = written.facts["trail"]
        signed.summary, signed.checksums = written.summary, written.checksums
        signed.head_number, signed.head_hash = head["number"], head["hash"]
        with keeping(run, signed.file):
            return _save(signed)


def _save(signed: SignOff) -> SignOff:
    StoredFile.objects.filter(pk=signed.file_id).update(temporary=False)
    signed.save()
    chain.record(
        signed.by,
        "run.signed_off",
        signed.run,
        sign_off=signed.pk,
        checksums=signed.checksums,
        file=signed.file.sha256,
        digest=digest_of(signed),
    )
    return signed


def as_json(signed: SignOff) -> dict[str, Any]:
    return {
        "id": signed.pk,
        "by": signed.by.username if signed.by else None,
        "at": timestamp(signed.at),
        "note": signed.note,
        "checksums": signed.checksums,
        "head": f"{signed.head_number}:{signed.head_hash}",
    }
