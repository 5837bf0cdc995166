"""`manage.py`, as on Windows: nothing can fork, and Gunicorn cannot be imported."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    del os.fork
    sys.modules["gunicorn"] = None
    sys.path[0] = str(Path(__file__).resolve().parents[2])
    import manage

    manage.main()
