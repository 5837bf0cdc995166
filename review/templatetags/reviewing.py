from django import template

from evaluation.runs.models import Run
from review.reviewing.cases.scorecards import choices_of
from review.reviewing.queue.progress import progress_of
from review.reviewing.queue.scope import Scope

register = template.Library()
register.filter("choices", choices_of)


@register.simple_tag
def cases_left(run: Run) -> int:
    """The count on a run's review button, which is the one that the screen then shows."""
    return progress_of(Scope(run=run.pk)).left
