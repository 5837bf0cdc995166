"""The number that a blind case goes by. Results' ids run in order, so its own would tell its run.

A handle is the id, shuffled under the server's secret key. It is a whole number that JavaScript
can hold and that no result has, so it fits wherever an id does, and nothing need be stored.
"""

from django.utils.crypto import salted_hmac

HALF = 26  # bits
FIRST = 1 << 2 * HALF
ROUNDS = range(4)


def handle_of(result_pk: int) -> int:
    return FIRST + _shuffled(result_pk, ROUNDS)


def result_pk_of(number: int) -> int:
    """From a handle, or from a result's own id."""
    return _shuffled(number - FIRST, ROUNDS[::-1]) if is_handle(number) else number


def is_handle(number: int) -> bool:
    return FIRST <= number < 2 * FIRST


def _shuffled(number: int, rounds: range) -> int:
    """A Feistel network: the same rounds in reverse undo it."""
    left, right = divmod(number, 1 << HALF)
    for turn in rounds:
        noise = salted_hmac("capbench.handle", f"{turn} {right}", algorithm="sha256").digest()
        left, right = right, left ^ int.from_bytes(noise) % (1 << HALF)
    return right << HALF | left
