"""The least role that may use each route, by its name. A new route must be added by hand."""

PAGES = {
    "anyone": """
        health sign-in sign-out join api-schema
    """,
    "viewer": """
        account job datasets dataset dataset-about catalogue catalogue-manifest dataset-versions
        dataset-diff tokens token-revoke api-docs run-audits compare compare-choose compare-changes
        compare-matrix compare-leaderboard compare-memo dataset-runs run dataset-flywheel run-judge
        judges judge judge-trials run-results result runs run-scoring task run-team
    """,
    "reviewer": """
        review review-result review-filters review-history review-load review-decide review-undo
        review-skip review-unskip review-bring-back review-reopen review-propose review-leave
    """,
    "curator": """
        jobs job-cancel job-retry dataset-flag dataset-describe task-add task-flag task-edit
        task-replace catalogue-import dataset-lint dataset-mend dataset-upload upload upload-cancel
        dataset-export dataset-rollback dataset-draft dataset-publish draft-discard
        draft-discard-task run-model run-model-check run-model-start run-model-batch
        candidate-forget asked-run asked-run-resume asked-run-discard audit-sheet audit-sheet-upload
        dataset-start dataset-drafting dataset-drafting-ask run-judge-ask run-judge-policy
        judge-rubric judge-try inbox inbox-cards inbox-settle inbox-amend proposals-gather
        inbox-publish dataset-refit refit-adopt run-rescore dataset-suspects suspect-propose
        run-team-policy run-assign assignment-end run-upload decisions-upload
    """,
    "administrator": """
        people people-invite person-change asked-run-checkpoint endpoints endpoint-add endpoint-try
        endpoint-remove audit-plan audit-draw run-bundle run-bundle-download run-erase dataset-erase
        run-export
    """,
}

API = {
    "viewer": """
        GET:api-root GET:api-datasets GET:api-dataset GET:api-versions GET:api-version
        GET:api-version-changes GET:api-tasks GET:api-task GET:api-quality-flags GET:api-runs
        GET:api-run GET:api-summary GET:api-compare GET:api-results GET:api-result GET:api-decisions
        GET:api-decision GET:api-audits GET:api-audit GET:api-job
    """,
    "reviewer": """
        GET:api-queue POST:api-next POST:api-skip POST:api-release POST:api-decisions POST:api-undo
        POST:api-proposals
    """,
    "curator": """
        POST:api-datasets PATCH:api-dataset POST:api-roll-back GET:api-version-export GET:api-draft
        DELETE:api-draft GET:api-changes POST:api-changes POST:api-publish POST:api-quality-flags
        POST:api-runs POST:api-rescore POST:api-run-decisions GET:api-audit-sample GET:api-proposals
        POST:api-settle GET:api-proposal PATCH:api-proposal GET:api-jobs POST:api-cancel
        POST:api-retry
    """,
    "administrator": """
        GET:api-run-export POST:api-audits GET:api-audit-cost
    """,
}
