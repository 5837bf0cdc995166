"""A throw-away PostgreSQL server on loopback, for the checks."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def programs() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    if debian := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        return debian[-1].parent
    found = shutil.which("initdb")
    return Path(found).resolve().parent if found else None


@contextmanager
def server(folder: Path) -> Iterator[str]:
    """Yields its URL."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    user = "nobody" if is_root else None  # PostgreSQL refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="capbench-postgres-") as scratch:
        if user:
            shutil.chown(scratch, user)

        def run(program: str, *arguments: str) -> None:
            command = [str(folder / program), "-D", f"{scratch}/data", *arguments]
            subprocess.run(command, user=user, cwd=scratch, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-A", "trust", "-U", "capbench", "-E", "UTF8", "--locale=C", "--no-sync")
        options = f"-p {port} -k {scratch} -c listen_addresses=127.0.0.1 -c fsync=off"
        run("pg_ctl", "start", "-w", "-l", f"{scratch}/log", "-o", options)
        try:
            yield f"postgres://capbench@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
