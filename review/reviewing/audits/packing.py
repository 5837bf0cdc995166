"""An audit's arrays as they are stored. The frame of a million tasks takes about a megabyte."""

import zlib
from itertools import accumulate

import numpy as np

from review.reviewing.audits.design import Design
from review.reviewing.audits.models import Audit, AuditedRun


def pack_keys(keys: np.ndarray) -> bytes:
    return zlib.compress(np.diff(keys, prepend=0).astype("<i8").tobytes(), 1)


def unpack_keys(packed: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), dtype="<i8").cumsum()


def pack_bytes(values: np.ndarray) -> bytes:
    return zlib.compress(values.astype(np.uint8).tobytes(), 1)


def unpack_bytes(packed: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), dtype=np.uint8)


def sample_of(audit: Audit) -> np.ndarray:
    """Places in the frame, in serving order."""
    pieces = (audit.sample, audit.added) if audit.extensions else (audit.sample,)
    return np.concatenate([unpack_keys(piece) for piece in pieces])


def design_of(part: AuditedRun) -> Design:
    audit = part.audit
    earlier = tuple(accumulate([audit.size, *audit.extensions]))[:-1]
    strata, guesses = unpack_bytes(part.strata), unpack_bytes(part.guesses)
    return Design(strata, guesses, sample_of(audit), earlier=earlier)


def sampled_tasks(audit: Audit) -> list[int]:
    """Primary keys, in serving order."""
    return unpack_keys(audit.tasks)[sample_of(audit)].tolist()


def places_in(frame: np.ndarray, task_pks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of these tasks are in the frame, and where those stand."""
    places = np.searchsorted(frame, task_pks).clip(max=len(frame) - 1)
    found = frame[places] == task_pks
    return found, places[found]
