from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from capbench_site.accounts.people import add_first_administrator
from capbench_site.core.errors import UserError
from capbench_site.running import commands
from capbench_site.running.server import bind, keep_worker_running, serve, usual_processes


class Command(commands.Command):
    help = "Start the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--processes", type=int, default=usual_processes())
        parser.add_argument("--threads", type=int, default=8, help="in each process")
        parser.add_argument("--no-worker", action="store_true", help="workers run elsewhere")

    def before_serving(self) -> None:
        pass

    def run(self, **options: Any) -> None:
        if min(options["processes"], options["threads"]) < 1:
            raise UserError("--processes and --threads must be 1 or more.")
        # Bound first: a busy port must not use up the one showing of the password.
        listening = bind(host=options["host"], port=options["port"])
        self.before_serving()
        username, password = add_first_administrator() or (None, None)
        host = f"[{options['host']}]" if ":" in options["host"] else options["host"]
        url = f"http://{host}:{listening.getsockname()[1]}{settings.EXPOSURE.path}/"
        if not options["no_worker"]:
            keep_worker_running()
        self.show({"url": url, "username": username, "password": password})
        serve(listening, processes=options["processes"], threads=options["threads"])

    def describe(self, outcome: dict[str, Any]) -> str:
        if outcome["password"]:
            sign_in = (
                f"Sign in with these; they are shown only once.\n"
                f"  Username: {outcome['username']}\n  Password: {outcome['password']}"
            )
        else:
            sign_in = "Lost a password? `reset_password NAME` makes a new one."
        return f"CapBench is at {outcome['url']}\n{sign_in}\nPress Ctrl+C to stop."
