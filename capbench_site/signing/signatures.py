"""Ed25519 signatures. No Django: a report is checked on a machine with no home."""

import re
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from capbench_site.core.errors import UserError

_KEY = re.compile(r"[0-9a-fA-F]{64}")


def public_key_from(given: str) -> str:
    """The key itself, or the name of a file that holds it."""
    text = given.strip()
    if not _KEY.fullmatch(text) and len(text) < 256 and Path(text).is_file():
        with Path(text).open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(1000).strip()
    if not _KEY.fullmatch(text):
        raise UserError("--key takes what `public_key` prints, or a file that holds it.")
    return text.lower()


def is_signed_by(public_key: str, signature: str, message: bytes) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError, TypeError):
        return False
    return True
