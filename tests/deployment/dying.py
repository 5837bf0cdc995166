"""`dying.py PATTERN N COMMAND...` runs a command, and kills it after the Nth SQL that matches."""

import itertools
import os
import re
import signal
import sys
from pathlib import Path

from django.db.backends.signals import connection_created

if __name__ == "__main__":
    pattern, nth, count = re.compile(sys.argv.pop(1)), int(sys.argv.pop(1)), itertools.count(1)

    def die_on_cue(execute, sql, *rest):
        outcome = execute(sql, *rest)
        if pattern.search(sql) and next(count) == nth:
            os.kill(os.getpid(), signal.SIGKILL)
        return outcome

    def watch(connection, **_):
        connection.execute_wrappers.append(die_on_cue)

    connection_created.connect(watch)
    sys.path[0] = str(Path(__file__).resolve().parents[2])
    import manage

    manage.main()
