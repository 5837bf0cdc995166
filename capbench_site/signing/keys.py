"""The key with which this server signs reports."""

import os

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.utils.crypto import salted_hmac

from capbench_site.core.errors import UserError

SHORTEST_SECRET = 32


def public_key() -> str:
    return _private_key().public_key().public_bytes_raw().hex()


def sign(message: bytes) -> str:
    return _private_key().sign(message).hex()


def _private_key() -> Ed25519PrivateKey:
    """Derived from a secret that all of a home's servers share, so that nothing more is stored."""
    secret = os.environ.get("CAPBENCH_SIGNING_KEY") or None  # None means the secret key
    if secret and len(secret) < SHORTEST_SECRET:
        raise UserError(f"CAPBENCH_SIGNING_KEY needs {SHORTEST_SECRET} random characters or more.")
    seed = salted_hmac("capbench.reports", "ed25519", secret, algorithm="sha256").digest()
    return Ed25519PrivateKey.from_private_bytes(seed)
