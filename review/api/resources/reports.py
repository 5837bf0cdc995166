import uuid
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.jobs import running
from evaluation.runs.lookup import run_or_404
from review.api.given import Given, Text
from review.api.operations import Call, operation
from review.api.paging import Paged, page, page_of
from review.api.resources.jobs import STARTS_A_JOB
from review.api.shapes import person
from review.reporting.reports import signing
from review.reporting.reports.models import PreparedReport
from review.reporting.reports.packing import record_export
from review.reporting.reports.views import download_zip
from review.reporting.sign_offs.models import SignOff

ZIP = "application/zip"


class SignOffSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    run = serializers.IntegerField(source="run_id")
    summary = serializers.DictField(help_text="The run's, as it stood.")
    checksums = serializers.CharField(help_text="The SHA-256 of the report's SHA256SUMS.")
    head_number = serializers.IntegerField(help_text="The audit trail's last entry at that time.")
    head_hash = serializers.CharField()
    note = serializers.CharField()
    by = person()
    at = serializers.DateTimeField()


class Signing(Given):
    note = Text(signing.LONGEST_NOTE, default="")

    example = {"note": "For release 2.1"}


@operation(Role.ADMINISTRATOR, **STARTS_A_JOB)
def prepare_report(call: Call, pk: int) -> int:
    """Write a run's report as it stands.

    The job's `outcome.prepared` is the id to download it by.
    """
    title = f"Writing the report on {run_or_404(pk).name}"
    return running.start("prepare_report", title=title, by=call.user, run_pk=pk).pk


@operation(Role.ADMINISTRATOR, gives_file=(ZIP,))
def download_report(call: Call, pk: int) -> HttpResponseBase:
    """Download a report, as a zip of all its files."""
    kept = PreparedReport.objects.filter(run__scoring__isnull=False).exclude(file__sha256="")
    return download_zip(get_object_or_404(kept, pk=pk).file)


@operation(Role.VIEWER, takes=Paged, gives=page_of(SignOffSerializer))
def list_sign_offs(call: Call, pk: int) -> dict[str, Any]:
    """List a run's sign-offs."""
    return page(call, run_or_404(pk).sign_offs.select_related("by"))


@operation(Role.ADMINISTRATOR, takes=Signing, **STARTS_A_JOB)
def sign_off(call: Call, pk: int) -> int:
    """Sign a run off, which freezes its report."""
    return running.start(
        "sign_off",
        title=f"Signing {run_or_404(pk).name} off",
        by=call.user,
        run_pk=pk,
        note=signing.clean_note(call.given["note"]),
        token=str(uuid.uuid4()),
    ).pk


@operation(Role.ADMINISTRATOR, gives_file=(ZIP,))
def download_signed_report(call: Call, pk: int) -> HttpResponseBase:
    """Download a signed report: the same bytes each time."""
    signed = get_object_or_404(SignOff, pk=pk, run__scoring__isnull=False)
    record_export(call.user, signed.run, signed.checksums)
    return download_zip(signed.file)
