from importlib import import_module
from pkgutil import iter_modules

from django.urls import path

from review.api import resources, views
from review.api.operations import ROOT, route
from review.api.resources import (
    access,
    account,
    audits,
    comparisons,
    datasets,
    decisions,
    drafts,
    exports,
    jobs,
    people,
    proposals,
    quality_flags,
    queue,
    reports,
    results,
    runs,
    tasks,
)

DATASET, RUN, AUDIT = "datasets/<int:pk>/", "runs/<int:pk>/", "audits/<int:pk>/"
VERSION = f"{DATASET}versions/<int:number>/"

urlpatterns = [
    path("account/tokens/", views.tokens_page, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="token-revoke"),
    path("api/", views.reference, name="api-docs"),
    path("api/openapi.json", views.schema, name="api-schema"),
    route("", "root", get=account.get_account),
    route("datasets/", "datasets", get=datasets.list_datasets, post=datasets.import_tasks),
    route(DATASET, "dataset", get=datasets.get_dataset, patch=datasets.describe_dataset),
    route(f"{DATASET}versions/", "versions", get=datasets.list_versions),
    route(VERSION, "version", get=datasets.get_version),
    route(f"{VERSION}changes/", "version-changes", get=drafts.list_published_changes),
    route(f"{VERSION}roll-back/", "roll-back", post=drafts.roll_back),
    route(f"{VERSION}export/", "version-export", get=exports.export_version),
    route(f"{DATASET}draft/", "draft", get=drafts.get_draft, delete=drafts.discard_draft),
    route(f"{DATASET}draft/changes/", "changes", get=drafts.list_changes, post=drafts.add_changes),
    route(f"{DATASET}draft/publish/", "publish", post=drafts.publish_draft),
    route(f"{DATASET}tasks/", "tasks", get=tasks.list_tasks),
    route("tasks/<int:pk>/", "task", get=tasks.get_task),
    route(
        f"{DATASET}quality-flags/",
        "quality-flags",
        get=quality_flags.list_quality_flags,
        post=quality_flags.change_quality_flag,
    ),
    route("runs/", "runs", get=runs.list_runs, post=runs.import_run),
    route(RUN, "run", get=runs.get_run),
    route(f"{RUN}summary/", "summary", get=runs.get_summary),
    route(f"{RUN}rescore/", "rescore", post=runs.rescore_run),
    route(f"{RUN}compare/<int:candidate>/", "compare", get=comparisons.compare_runs),
    route(f"{RUN}export/", "run-export", get=exports.export_run),
    route(f"{RUN}bundle/", "bundle", get=exports.export_bundle),
    route(f"{RUN}results/", "results", get=results.list_results),
    route("results/<int:pk>/", "result", get=results.get_result),
    route("queue/", "queue", get=queue.get_queue),
    route("queue/next/", "next", post=queue.take_next_case),
    route("queue/skip/", "skip", post=queue.skip_case),
    route("queue/release/", "release", post=queue.release_cases),
    route("decisions/", "decisions", get=decisions.list_decisions, post=decisions.decide),
    route("decisions/<int:pk>/", "decision", get=decisions.get_decision),
    route("decisions/<int:pk>/undo/", "undo", post=decisions.undo_decision),
    route(f"{RUN}decisions/", "run-decisions", post=decisions.import_decisions),
    route("audits/", "audits", get=audits.list_audits, post=audits.draw_audit),
    route("audits/cost/", "audit-cost", get=audits.price_audit),
    route(AUDIT, "audit", get=audits.get_audit),
    route(f"{AUDIT}sample/", "audit-sample", get=audits.get_sample),
    route("proposals/", "proposals", get=proposals.list_proposals, post=proposals.propose),
    route("proposals/settle/", "settle", post=proposals.settle_proposals),
    route("proposals/<int:pk>/", "proposal", get=proposals.get_proposal, patch=proposals.amend),
    route(f"{RUN}reports/", "reports", post=reports.prepare_report),
    route("reports/<int:pk>/", "report", get=reports.download_report),
    route(f"{RUN}sign-offs/", "sign-offs", get=reports.list_sign_offs, post=reports.sign_off),
    route("sign-offs/<int:pk>/report/", "signed-report", get=reports.download_signed_report),
    route(f"{DATASET}access/", "access", get=access.get_access, patch=access.change_access),
    route("people/", "people", get=people.list_people, post=people.invite_person),
    route("people/<int:pk>/", "person", patch=people.change_person),
    route("jobs/", "jobs", get=jobs.list_jobs),
    route("jobs/<int:pk>/", "job", get=jobs.get_job),
    route("jobs/<int:pk>/cancel/", "cancel", post=jobs.cancel_job),
    route("jobs/<int:pk>/retry/", "retry", post=jobs.retry_job),
    *(
        one
        for module in iter_modules(resources.__path__, "review.api.resources.")
        for one in getattr(import_module(module.name), "ROUTES", ())
    ),
    path(f"{ROOT}<path:rest>", views.nowhere, name="api-nowhere"),
]
