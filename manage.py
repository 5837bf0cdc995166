#!/usr/bin/env python
"""`python manage.py COMMAND`, which an install offers as `capbench COMMAND`."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path

# These can work with no database, so they skip Django's start-up.
STANDALONE = {
    "score": "evaluation.management.commands.score",
    "verify": "review.management.commands.verify",
}
# These announce nothing, so they start without the listeners and the kinds of job.
QUIET = """
    add_user backup compare diff export export_tasks group public_key reset_password sample set_role
    summary token
""".split()


def main() -> None:
    # The collector would only lose time while the modules load, and in its round as Python ends.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    # NumPy's threads spin while they wait, and no table of ours is large enough to need them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # First on the path, so that `datasets` is our app and not Hugging Face's library.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from capbench_site.config.environment import load_env_files

    load_env_files()
    os.environ["DJANGO_SETTINGS_MODULE"] = "capbench_site.settings"
    if len(sys.argv) > 1 and sys.argv[1] in STANDALONE:
        import_module(STANDALONE[sys.argv[1]]).Command().run_from_argv(sys.argv)
        return

    from capbench_site.core.discovery import put_off_connecting
    from capbench_site.running.cli import dispatch

    if len(sys.argv) > 1 and sys.argv[1] in QUIET:
        put_off_connecting()
    dispatch(sys.argv)


if __name__ == "__main__":
    main()
