"""Chores that every server and worker must do on its own machine, which a job cannot ensure."""

import logging
import threading
import time

from django.db import connection
from django.dispatch import Signal

from capbench_site.core.scratch import sweep

log = logging.getLogger("capbench_site.housekeeping")  # the name that operators filter on

EVERY_SECONDS = 60

chores_due = Signal()


def keep_house() -> None:
    def for_ever() -> None:
        while True:
            try:
                sweep()
                chores_due.send(None)
            except Exception as error:
                log.warning("Housekeeping failed, and will try again: %s", error)
            connection.close()
            time.sleep(EVERY_SECONDS)

    threading.Thread(target=for_ever, daemon=True).start()
