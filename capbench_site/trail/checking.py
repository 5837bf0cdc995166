"""Walking the chain."""

from capbench_site.core.bulk import pages_of
from capbench_site.core.progress import Progress
from capbench_site.trail.chain import hash_of
from capbench_site.trail.models import TrailEntry, TrailHead
from capbench_site.trail.problems import Problems


def check_chain(problems: Problems, progress: Progress) -> TrailHead:
    """Returns where the chain really ends."""
    head, last = TrailHead.objects.first() or TrailHead(), TrailHead()
    progress.stage("Checking the trail", head.number)
    for entries in pages_of(TrailEntry.objects.all()):
        for entry in entries:
            if entry.number > last.number + 1:
                problems.add(_missing(last.number + 1, entry.number - 1))
            elif entry.previous != last.hash:
                problems.add(f"Entry {entry.number} does not follow from the entry before it.")
            if not _is_intact(entry):
                problems.add(f"Entry {entry.number} was edited: it does not match its hash.")
            last.number, last.hash = entry.number, entry.hash
        progress.advance(len(entries))
    if head.number > last.number:
        problems.add(_missing(last.number + 1, head.number))
    elif head.number < last.number:
        problems.add(f"Entry {last.number} was inserted: the trail's head is at {head.number}.")
    elif head.hash != last.hash:
        problems.add(f"Entry {last.number} is not the one that the trail's head names.")
    return last


def check_anchor(problems: Problems, number: int, hash: str, source: str) -> None:
    """A hash that was kept elsewhere shows a trail that was cut short, or rewritten whole."""
    found = TrailEntry.objects.filter(number=number).values_list("hash", flat=True).first()
    if found != hash:
        what = "is missing" if found is None else "has another hash"
        problems.add(f"Entry {number}, which {source} names, {what}.")


def _is_intact(entry: TrailEntry) -> bool:
    try:
        return hash_of(entry) == entry.hash
    except (AttributeError, TypeError):  # SQLite lets any value into any column
        return False


def _missing(first: int, last: int) -> str:
    return (
        f"Entry {first} was removed."
        if first == last
        else f"Entries {first} to {last} were removed."
    )
