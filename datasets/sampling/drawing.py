"""The order in which tasks are drawn. A sample of any size is the start of that order."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Ticket(NamedTuple):
    pk: int
    task_id: str
    source: str
    category: str


def _luck(seed: int, name: str) -> bytes:
    """A hash and not `random`, whose draws depend on the Python version and the rows' order."""
    return hashlib.sha256(f"{seed}:{name}".encode()).digest()


def random_order(tickets: Iterable[Ticket], seed: int) -> list[Ticket]:
    return sorted(tickets, key=lambda ticket: _luck(seed, ticket.task_id))


def stratified_order(tickets: Iterable[Ticket], seed: int) -> Iterator[Ticket]:
    """Sources take turns, the largest first, and so do the categories within each."""
    strata: dict[str, dict[str, list[Ticket]]] = defaultdict(lambda: defaultdict(list))
    for ticket in random_order(tickets, seed):
        strata[ticket.source][ticket.category].append(ticket)
    sources = []
    for _, categories in sorted(strata.items()):
        names = sorted(categories, key=lambda name: _luck(seed, name))
        sources.append(list(_in_turns([categories[name] for name in names])))
    return _in_turns(sorted(sources, key=len, reverse=True))


def _in_turns(strata: Sequence[list[Ticket]]) -> Iterator[Ticket]:
    """One that has run out is passed over, which gives its share to the others."""
    turns = sorted((turn, at) for at, stratum in enumerate(strata) for turn in range(len(stratum)))
    return (strata[at][turn] for turn, at in turns)
