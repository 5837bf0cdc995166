import pytest
from django.db import transaction

from capbench_site.trail import chain
from capbench_site.trail.models import TrailEntry, TrailHead


def test_each_entry_covers_its_content_and_the_one_before(reviewer):
    chain.record(reviewer, "thing.done", reviewer, rate=1e-7, name="Zoë")
    chain.record(None, "thing.undone", reviewer)
    first, second = TrailEntry.objects.order_by("number")
    assert (first.hash, second.previous) == (chain.hash_of(first), first.hash)
    assert TrailHead.objects.get().hash == second.hash
    first.actor = "someone else"
    assert chain.hash_of(first) != first.hash


def test_an_entry_falls_with_its_change(reviewer):
    @transaction.atomic
    def failing_change():
        chain.record(reviewer, "thing.done", reviewer)
        raise RuntimeError

    with pytest.raises(RuntimeError):
        failing_change()
    assert chain.record(reviewer, "thing.done", reviewer).number == 1
