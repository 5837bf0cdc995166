from argparse import SUPPRESS, ArgumentParser
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.jobs.bell import bell
from capbench_site.jobs.worker import exit_with_parent, work
from capbench_site.running import commands
from capbench_site.running.housekeeping import keep_house


class Command(commands.Command):
    help = "Run queued jobs. `serve` starts one worker by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--threads", type=int, default=3, help="jobs at a time")
        parser.add_argument("--with-parent", action="store_true", help=SUPPRESS)

    def run(self, **options: Any) -> None:
        if options["threads"] < 1:
            raise UserError("--threads must be 1 or more.")
        bell()  # a faulty REDIS_URL is refused before we say "ready"
        if options["with_parent"]:
            exit_with_parent()
        else:
            keep_house()  # else the server beside it does
            self.show({"worker": "ready", "threads": options["threads"]})
        work(threads=options["threads"])
