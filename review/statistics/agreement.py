from collections import Counter
from collections.abc import Hashable, Iterable


def cohens_kappa(pairs: Iterable[tuple[Hashable, Hashable]]) -> float | None:
    """Agreement beyond chance, from pairs of labels or from a Counter of such pairs.

    None where it is undefined: there is no pair, or both sides only ever gave one same label.
    """
    table = Counter(pairs)
    total, agreed = table.total(), sum(n for (a, b), n in table.items() if a == b)
    by_chance = sum(n * m for (a, _), n in table.items() for (_, b), m in table.items() if a == b)
    room = total * total - by_chance
    return (agreed * total - by_chance) / room if room else None
