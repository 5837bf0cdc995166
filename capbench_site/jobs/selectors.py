"""Which jobs a person may see and stop."""

from django.db.models import Q, QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.sight import current_sight
from capbench_site.jobs.models import Job


def jobs_seen_by(person: User) -> QuerySet[Job]:
    """Their own. A curator sees the others' too, but none that may name a hidden dataset."""
    sight, own = current_sight(), Q(by=person)
    if sight.is_whole:
        return Job.objects.all() if person.is_curator else Job.objects.filter(own)
    if sight.only is None:
        shown = Q(dataset__isnull=False) & ~Q(dataset__in=sight.hidden)
    else:
        shown = Q(dataset__in=sight.only)
    own &= shown | Q(dataset=None)
    return Job.objects.filter(own | shown if person.is_curator else own)


def jobs_controlled_by(person: User) -> QuerySet[Job]:
    seen = jobs_seen_by(person)
    return seen if person.is_administrator else seen.filter(Q(by=person) | Q(by=None))
