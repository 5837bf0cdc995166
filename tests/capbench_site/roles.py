"""The least role that may use each route, by its name. A new route must be added by hand."""

PAGES = {
    "anyone": """
        api-schema health join sign-in sign-out
    """,
    "viewer": """
        account api-docs catalogue catalogue-manifest compare compare-changes compare-choose
        compare-export compare-leaderboard compare-matrix compare-memo dataset dataset-about
        dataset-diff dataset-flywheel dataset-rubric dataset-runs dataset-scorecard dataset-versions
        datasets job judge judge-trials judges matchup matchup-judge matchups report-summary result
        run run-audits run-causes run-causes-cases run-judge run-report run-results run-samples
        run-scoring run-source run-team runs task task-turns token-revoke tokens
    """,
    "reviewer": """
        matchup-prefer matchup-screen matchup-undo review review-bring-back review-decide
        review-filters review-history review-leave review-load review-propose review-reopen
        review-result review-skip review-undo review-unskip
    """,
    "curator": """
        asked-run asked-run-discard asked-run-resume assignment-end audit-sheet audit-sheet-upload
        candidate-forget catalogue-import dataset-describe dataset-draft dataset-drafting
        dataset-drafting-ask dataset-export dataset-flag dataset-lint dataset-mend dataset-publish
        dataset-refit dataset-rollback dataset-rubric-default dataset-rubric-examples
        dataset-rubric-save dataset-scorecard-edit dataset-scorecard-preview dataset-start
        dataset-suspects dataset-upload decisions-upload draft-discard draft-discard-task inbox
        inbox-amend inbox-approve-all inbox-cards inbox-publish inbox-settle job-cancel job-retry
        jobs judge-rubric judge-try matchup-draw matchup-export matchup-judge-ask proposals-gather
        refit-adopt run-assign run-judge-ask run-judge-checks run-judge-policy run-labels run-model
        run-model-batch run-model-check run-model-start run-rescore run-team-policy run-upload
        suspect-propose task-add task-edit task-flag task-replace trail trail-verify upload
        upload-cancel
    """,
    "administrator": """
        asked-run-checkpoint audit-draw audit-extend audit-plan audit-withdraw dataset-access
        dataset-erase dataset-grant dataset-restrict destination-add destination-remove
        destination-try endpoint-add endpoint-remove endpoint-try endpoints group group-delete
        groups notice-send notices people people-invite person-change report-download
        report-prepared report-sign report-signed run-bundle run-bundle-download run-erase
        run-export
    """,
}

API = {
    "viewer": """
        GET:api-audit GET:api-audits GET:api-compare GET:api-dataset GET:api-datasets
        GET:api-decision GET:api-decisions GET:api-job GET:api-judge GET:api-matchup
        GET:api-matchup-judge GET:api-matchups GET:api-quality-flags GET:api-result
        GET:api-result-marks GET:api-results GET:api-review-policy GET:api-root GET:api-rubric
        GET:api-run GET:api-run-assignments GET:api-run-causes GET:api-run-columns GET:api-runs
        GET:api-scorecard GET:api-sign-offs GET:api-summary GET:api-task GET:api-tasks
        GET:api-version GET:api-version-changes GET:api-versions
    """,
    "reviewer": """
        POST:api-decisions POST:api-matchup-next POST:api-next POST:api-preference-undo
        POST:api-preferences POST:api-proposals GET:api-queue POST:api-release POST:api-result-marks
        POST:api-skip POST:api-undo
    """,
    "curator": """
        DELETE:api-assignment GET:api-audit-sample POST:api-cancel GET:api-changes POST:api-changes
        PATCH:api-dataset POST:api-datasets DELETE:api-draft GET:api-draft GET:api-jobs
        PATCH:api-judge POST:api-judge POST:api-judge-checks POST:api-judge-cost
        POST:api-matchup-judge GET:api-matchup-sample POST:api-matchups POST:api-model-run-cost
        POST:api-model-runs GET:api-preferences GET:api-proposal PATCH:api-proposal
        GET:api-proposals POST:api-publish POST:api-quality-flags POST:api-rescore POST:api-retry
        POST:api-review-policy POST:api-roll-back PATCH:api-rubric POST:api-rubric-examples
        POST:api-run-assignments POST:api-run-decisions PATCH:api-run-labels POST:api-runs
        POST:api-scorecard POST:api-settle GET:api-version-export
    """,
    "administrator": """
        GET:api-access PATCH:api-access GET:api-audit-cost POST:api-audit-extensions
        POST:api-audit-withdrawal POST:api-audits GET:api-bundle GET:api-people POST:api-people
        PATCH:api-person GET:api-report POST:api-reports GET:api-run-export POST:api-sign-offs
        GET:api-signed-report
    """,
}

GUESTS = """
    account review review-bring-back review-decide review-history review-leave review-load
    review-propose review-reopen review-result review-skip review-undo review-unskip
"""
