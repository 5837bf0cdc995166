from capbench_site.core.errors import UserError
from evaluation.runs.models import Run
from review.reviewing.audits.models import Audit


def newest_audit(run: Run) -> Audit:
    audit = Audit.objects.filter(parts__run=run).order_by("-pk").first()
    if audit is None:
        raise UserError(f"{run.name} has no audit yet. Draw one first.")
    return audit
