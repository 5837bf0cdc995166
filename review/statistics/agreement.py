from collections import Counter
from collections.abc import Hashable, Iterable


def cohens_kappa(pairs: Iterable[tuple[Hashable, Hashable]]) -> float | None:
    """Agreement beyond chance, from pairs of labels or from a Counter of such pairs.

    None where it is undefined: there is no pair, or both sides only ever gave one same label.
    """
    firsts: Counter[Hashable] = Counter()
    seconds: Counter[Hashable] = Counter()
    agreed = 0
    for (first, second), count in Counter(pairs).items():
        firsts[first] += count
        seconds[second] += count
        agreed += count * (first == second)
    total = firsts.total()
    by_chance = sum(count * seconds[label] for label, count in firsts.items())
    if by_chance == total * total:
        return None
    return (agreed * total - by_chance) / (total * total - by_chance)
