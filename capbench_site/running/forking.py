"""Gunicorn, set up in code, on a socket that is bound already."""

import socket
from typing import Any

from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from capbench_site.running.housekeeping import keep_house
from capbench_site.web.gateway import gateway


class ForkingServer(BaseApplication):
    def __init__(
        self, listening: socket.socket, processes: int, threads: int, connections: int
    ) -> None:
        self._settings = {
            "bind": f"fd://{listening.detach()}",
            "workers": processes,
            "worker_class": "gthread",
            "threads": threads,
            "worker_connections": connections,
            "keepalive": 75,  # longer than a proxy's, so that the proxy hangs up first
            "timeout": 120,
            "graceful_timeout": 3,
            "preload_app": True,
            "loglevel": "error",
            "limit_request_line": 8190,
            "limit_request_field_size": 65536,  # single sign-on's cookies are large
            "forwarded_allow_ips": "",  # `proxies` judges forwarded headers
            "control_socket_disable": True,
            "post_fork": lambda server, process: keep_house(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        get_resolver().check()  # imports every view once, for all processes to share
        return gateway()
