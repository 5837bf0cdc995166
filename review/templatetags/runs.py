"""What a run's pages say of it."""

from django import template

from evaluation.runs.models import Run
from review.ledger.verdicts.models import Queue, Tally
from review.ledger.verdicts.selectors import count
from review.reporting.runs.wording import profile_name

register = template.Library()
register.filter(profile_name)


@register.filter
def waiting(run: Run) -> int:
    return count(Tally.objects.filter(run=run, queue=Queue.OPEN))
