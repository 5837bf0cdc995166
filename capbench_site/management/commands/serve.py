from argparse import ArgumentParser
from typing import Any

from capbench_site.accounts.people import add_first_administrator
from capbench_site.running import commands
from capbench_site.running.server import bind, keep_worker_running


class Command(commands.Command):
    help = "Start the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--threads", type=int, default=8)
        parser.add_argument("--no-worker", action="store_true", help="workers run elsewhere")

    def before_serving(self) -> None:
        pass

    def run(self, **options: Any) -> None:
        # Bound first: a busy port must not use up the one showing of the password.
        server = bind(host=options["host"], port=options["port"], threads=options["threads"])
        self.before_serving()
        username, password = add_first_administrator() or (None, None)
        host = f"[{options['host']}]" if ":" in options["host"] else options["host"]
        url = f"http://{host}:{getattr(server, 'effective_port', options['port'])}/"
        if not options["no_worker"]:
            keep_worker_running()
        self.show({"url": url, "username": username, "password": password})
        server.run()

    def describe(self, outcome: dict[str, Any]) -> str:
        if outcome["password"]:
            sign_in = (
                f"Sign in with these; they are shown only once.\n"
                f"  Username: {outcome['username']}\n  Password: {outcome['password']}"
            )
        else:
            sign_in = "Lost a password? `reset_password NAME` makes a new one."
        return f"CapBench is at {outcome['url']}\n{sign_in}\nPress Ctrl+C to stop."
