"""The entries that the current request may see."""

from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat

from capbench_site.core.sight import current_sight
from capbench_site.trail.models import TrailEntry
from datasets.access.scoping import scoped_models


def entries_in_sight() -> QuerySet[TrailEntry]:
    """An entry follows what it is about. One about an erased thing could be anyone's."""
    entries = TrailEntry.objects.all()
    if current_sight().is_whole:
        return entries
    for kind, model in scoped_models().items():
        of_the_kind = Q(subject__startswith=f"{kind}:")
        if TrailEntry.objects.filter(of_the_kind).exists():
            subject = Concat(Value(f"{kind}:"), Cast("pk", CharField()), output_field=CharField())
            seen = model._default_manager.annotate(as_subject=subject).values("as_subject")
            entries = entries.filter(~of_the_kind | Q(subject__in=seen))
    return entries
