"""The web server, and the worker that it keeps alive beside it."""

import os
import socket
import subprocess
import sys
import threading
import time

from django.conf import settings
from django.db import connection

from capbench_site.core.errors import UserError
from capbench_site.running.housekeeping import keep_house
from capbench_site.web.gateway import gateway

MOST_CONNECTIONS = 500  # of one process; each browser keeps up to six open
MOST_PROCESSES = 4  # by default: more would only queue for SQLite's one writer
CAN_FORK = hasattr(os, "fork")


def usual_processes() -> int:
    return min(os.cpu_count() or 1, MOST_PROCESSES) if CAN_FORK else 1


def bind(*, host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise UserError(f"{port} is not a port: choose one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise UserError(f"Cannot listen on {host}:{port} ({error}). Try --port.") from error
    # Now, or a browser that connects while the server starts waits 40 ms for each reply.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def serve(listening: socket.socket, *, processes: int, threads: int) -> None:
    """Gunicorn forks, which Windows cannot. There Waitress serves in one process."""
    if CAN_FORK:
        from capbench_site.running.forking import ForkingServer

        connection.close()  # or the processes would share it
        ForkingServer(listening, processes, threads, MOST_CONNECTIONS).run()
    else:
        import waitress

        keep_house()
        waitress.serve(
            gateway(),
            sockets=[listening],
            threads=threads,
            ident="CapBench",
            clear_untrusted_proxy_headers=False,  # `proxies` judges them
            max_request_body_size=settings.MOST_REQUEST_BYTES,
            connection_limit=MOST_CONNECTIONS,
        )


def keep_worker_running() -> None:
    command = [sys.executable, str(settings.BASE_DIR / "manage.py"), "worker", "--with-parent"]

    def start() -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.stderr)

    def supervise(worker: subprocess.Popen[bytes]) -> None:
        while True:
            with worker:
                worker.wait()
            time.sleep(2)
            worker = start()

    # The first one starts here, so that the server does not fork in the middle of it.
    threading.Thread(target=supervise, args=[start()], daemon=True).start()
