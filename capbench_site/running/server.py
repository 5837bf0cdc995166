"""The web server, and the worker that it keeps alive beside it."""

import subprocess
import sys
import threading
import time
from typing import Any

from django.conf import settings

from capbench_site.core.errors import UserError
from capbench_site.running.housekeeping import keep_house

MOST_CONNECTIONS = 500  # each browser keeps up to six open


def bind(*, host: str, port: int, threads: int) -> Any:
    from waitress.server import create_server

    from capbench_site.wsgi import application

    if not 0 <= port <= 65535:
        raise UserError(f"{port} is not a port: choose one from 1 to 65535.")
    try:
        server = create_server(
            application,
            host=host,
            port=port,
            threads=threads,
            ident="CapBench",
            clear_untrusted_proxy_headers=False,  # `proxies` judges them
            max_request_body_size=settings.MOST_REQUEST_BYTES,
            connection_limit=MOST_CONNECTIONS,
            asyncore_use_poll=True,
        )
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot listen on {host}:{port} ({error}). Try --port.") from error
    keep_house()
    return server


def keep_worker_running() -> None:
    command = [sys.executable, str(settings.BASE_DIR / "manage.py"), "worker", "--with-parent"]

    def supervise() -> None:
        while True:
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.stderr) as worker:
                worker.wait()
            time.sleep(2)

    threading.Thread(target=supervise, daemon=True).start()
