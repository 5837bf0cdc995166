from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.selectors import jobs_controlled_by, jobs_seen_by
from review.api.operations import Call, operation
from review.api.paging import Paged, narrowed, page, page_of
from review.api.shapes import AsIs, person, texts
from review.api.uploads import how_to_read


class OutcomeSerializer(AsIs):
    """Once the job is done, it has the ids of what it made."""

    message = serializers.CharField(required=False)
    url = serializers.CharField(required=False, help_text="The page that shows it.")
    dataset = serializers.IntegerField(required=False)
    version = serializers.IntegerField(required=False)
    run = serializers.IntegerField(required=False)
    runs = serializers.ListField(child=serializers.IntegerField(), required=False)
    audit = serializers.IntegerField(required=False)
    prepared = serializers.IntegerField(required=False, help_text="A report.")
    sign_off = serializers.IntegerField(required=False)


class JobSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    state = serializers.ChoiceField(Job.State.values)
    stage = serializers.CharField()
    done = serializers.IntegerField(help_text="Of the stage.")
    total = serializers.IntegerField(help_text="Of the stage; 0 where it is unknown.")
    warnings = texts()
    outcome = OutcomeSerializer()
    error = serializers.CharField(help_text="Why it failed: for a file, each row and its cause.")
    by = person()
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


class JobFilters(Paged):
    state = serializers.ChoiceField(Job.State.values, required=False)


def show_job(user: User, pk: int) -> Job:
    return get_object_or_404(jobs_seen_by(user).select_related("by"), pk=pk)


STARTS_A_JOB: dict[str, Any] = {"gives": JobSerializer, "status": 202, "shown_by": show_job}


def start_import(call: Call, kind: str, **arguments: Any) -> int:
    assert call.file
    title, how = f"Importing {call.file.name}", how_to_read(call.given)
    return running.start(
        kind, title=title, by=call.user, file_pk=call.file.pk, how=how, **arguments
    ).pk


@operation(Role.CURATOR, takes=JobFilters, gives=page_of(JobSerializer))
def list_jobs(call: Call) -> dict[str, Any]:
    """List jobs."""
    return page(
        call,
        narrowed(call, jobs_seen_by(call.user).exclude(title="").select_related("by"), "state"),
    )


@operation(Role.VIEWER, gives=JobSerializer)
def get_job(call: Call, pk: int) -> Job:
    """Where a job stands.

    Ask again until `state` is `done`, `failed` or `cancelled`.
    """
    return show_job(call.user, pk)


@operation(Role.CURATOR, gives=JobSerializer, shown_by=show_job)
def cancel_job(call: Call, pk: int) -> int:
    """Ask a job to stop.

    Only an administrator can stop another person's.
    """
    running.cancel(get_object_or_404(jobs_controlled_by(call.user), pk=pk))
    return pk


@operation(Role.CURATOR, **STARTS_A_JOB)
def retry_job(call: Call, pk: int) -> int:
    """Queue a failed or cancelled job again."""
    running.retry(get_object_or_404(jobs_controlled_by(call.user), pk=pk))
    return pk
