"""`manage.py`, with few rounds in a password's hash. Each would take a third of a second."""

import sys
from pathlib import Path

from django.contrib.auth.hashers import PBKDF2PasswordHasher

if __name__ == "__main__":
    PBKDF2PasswordHasher.iterations = 1000
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    import manage

    manage.main()
