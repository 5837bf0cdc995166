from django import template

from datasets.tasks.models import Dataset
from datasets.versions.drafts import draft_of

register = template.Library()


@register.filter
def draft_size(dataset: Dataset) -> int:
    return draft_of(dataset).count()
