from capbench_site.core.progress import SILENT
from capbench_site.jobs import running
from datasets.versions.publishing import publish
from review.curation.proposals.proposing import propose
from tests import making


def run_of(*rows, **options):
    return making.make_run(list(rows), similarity="lexical", **options)


def proposed(run, task_id, kind="accept_answer", source="judge", by=None, reason="", **value):
    task = run.dataset.tasks.get(task_id=task_id)
    return propose(task=task, kind=kind, value=value, source=source, by=by, reason=reason)


def published(dataset):
    with running.with_follow_ups(SILENT):
        return publish(dataset=dataset, by=None)


def state(proposal):
    return type(proposal).objects.get(pk=proposal.pk).state
