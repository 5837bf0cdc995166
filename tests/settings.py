"""The real settings, in a home of their own. DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="capbench-tests-")
_owner = os.getpid()
atexit.register(lambda: os.getpid() == _owner and shutil.rmtree(_home, ignore_errors=True))
os.environ["CAPBENCH_HOME"] = _home
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the test's thread
os.environ["CAPBENCH_MEANING"] = "off"  # the tests of meaning turn it on
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `manage.py` has it
for _name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "CAPBENCH_SIMILARITY", "CAPBENCH_ENCODER"):
    os.environ.pop(_name, None)

from capbench_site.settings import *  # noqa: E402, F403
from capbench_site.settings import DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On disk, so that threads meet SQLite's real locking.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_capbench_{_owner}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test client would first list every static file
