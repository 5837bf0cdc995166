"""The least role that may use each route, by its name. A new route must be added by hand."""

PAGES = {
    "anyone": """
        api-schema health join sign-in sign-out
    """,
    "viewer": """
        account api-docs catalogue catalogue-manifest compare compare-changes compare-choose
        compare-leaderboard compare-matrix compare-memo dataset dataset-about dataset-diff
        dataset-flywheel dataset-runs dataset-versions datasets job judge judge-trials judges
        report-summary result run run-audits run-judge run-report run-results run-scoring run-source
        run-team runs task token-revoke tokens
    """,
    "reviewer": """
        review review-bring-back review-decide review-filters review-history review-leave
        review-load review-propose review-reopen review-result review-skip review-undo review-unskip
    """,
    "curator": """
        asked-run asked-run-discard asked-run-resume assignment-end audit-sheet audit-sheet-upload
        candidate-forget catalogue-import dataset-describe dataset-draft dataset-drafting
        dataset-drafting-ask dataset-export dataset-flag dataset-lint dataset-mend dataset-publish
        dataset-refit dataset-rollback dataset-start dataset-suspects dataset-upload
        decisions-upload draft-discard draft-discard-task inbox inbox-amend inbox-cards
        inbox-publish inbox-settle job-cancel job-retry jobs judge-rubric judge-try proposals-gather
        refit-adopt run-assign run-judge-ask run-judge-policy run-model run-model-batch
        run-model-check run-model-start run-rescore run-team-policy run-upload suspect-propose
        task-add task-edit task-flag task-replace trail trail-verify upload upload-cancel
    """,
    "administrator": """
        asked-run-checkpoint audit-draw audit-plan dataset-erase endpoint-add endpoint-remove
        endpoint-try endpoints people people-invite person-change
        dataset-access dataset-grant dataset-restrict group group-delete groups
        report-download report-prepared
        report-sign report-signed run-bundle run-bundle-download run-erase run-export
    """,
}

API = {
    "viewer": """
        GET:api-audit GET:api-audits GET:api-compare GET:api-dataset GET:api-datasets
        GET:api-decision GET:api-decisions GET:api-job GET:api-quality-flags GET:api-result
        GET:api-results GET:api-root GET:api-run GET:api-runs GET:api-sign-offs GET:api-summary
        GET:api-task GET:api-tasks GET:api-version GET:api-version-changes GET:api-versions
    """,
    "reviewer": """
        POST:api-decisions POST:api-next POST:api-proposals GET:api-queue POST:api-release
        POST:api-skip POST:api-undo
    """,
    "curator": """
        GET:api-audit-sample POST:api-cancel GET:api-changes POST:api-changes PATCH:api-dataset
        POST:api-datasets DELETE:api-draft GET:api-draft GET:api-jobs GET:api-proposal
        PATCH:api-proposal GET:api-proposals POST:api-publish POST:api-quality-flags
        POST:api-rescore POST:api-retry POST:api-roll-back POST:api-run-decisions POST:api-runs
        POST:api-settle GET:api-version-export
    """,
    "administrator": """
        GET:api-audit-cost POST:api-audits GET:api-bundle GET:api-report POST:api-reports
        GET:api-run-export POST:api-sign-offs GET:api-signed-report GET:api-access
        PATCH:api-access GET:api-people POST:api-people PATCH:api-person
    """,
}

GUESTS = """
    account review review-bring-back review-decide review-history review-leave review-load
    review-propose review-reopen review-result review-skip review-undo review-unskip
"""
