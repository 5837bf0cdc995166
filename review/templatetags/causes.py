from typing import Any

from django import template

from evaluation.runs.models import Run
from review.reporting.causes.showing import panels_of

register = template.Library()


@register.inclusion_tag("review/causes/_panels.html", takes_context=True)
def causes_of(context: Any, run: Run) -> dict[str, Any]:
    return panels_of(run, context["user"], most=6)
