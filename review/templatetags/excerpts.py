"""What a table shows of an answer, where there is room for two lines."""

from django import template

from evaluation.scoring.cleaning import without_reasoning

register = template.Library()


@register.filter
def answer_text(response: str | None) -> str:
    return without_reasoning(response).strip() or response if response else ""
