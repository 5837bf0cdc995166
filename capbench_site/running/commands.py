"""What all commands share: `--json`, a home that sets itself up, errors with no traceback."""

import gc
import json
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from capbench_site.core.failures import explain
from capbench_site.core.progress import TerminalProgress

HIDDEN = {"version", "verbosity", "settings", "pythonpath", "traceback", "no-color", "force-color"}


class Command(BaseCommand):
    """Implement `run`, which returns what to print. Set `status` to exit with it afterwards."""

    needs_database = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {f"--{name}" for name in HIDDEN}
    status = 0

    def run(self, **options: Any) -> dict[str, Any] | None:
        raise NotImplementedError

    def describe(self, outcome: dict[str, Any]) -> str:
        """The outcome for a person; `--json` prints it as it is."""
        return "\n".join(f"{name}: {_plain(value)}" for name, value in outcome.items())

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, conflict_handler="resolve", **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        """As Django's, but it touches no setting or database by itself."""
        self._called_from_command_line = True
        gc.freeze()  # the modules stay, so the collector need not walk them
        gc.set_threshold(100_000, 20, 100)  # we make many small objects, and few cycles
        options = vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:]))
        try:
            self.execute(**options)
        except CommandError as error:
            if options["traceback"]:
                raise
            if str(error):
                print(f"Error: {error}", file=sys.stderr)
            sys.exit(error.returncode)
        except KeyboardInterrupt:
            print("\nStopped.", file=sys.stderr)
            sys.exit(130)

    def handle(self, *args: Any, **options: Any) -> None:
        self.as_json = options["json"]
        self.progress = TerminalProgress()
        try:
            outcome = self._run_in_home(options) if self.needs_database else self.run(**options)
        except Exception as error:
            if (reason := explain(error)) is None:
                raise
            if self.as_json:
                self.stdout.write(json.dumps({"error": reason}))
            raise CommandError(reason) from error
        finally:
            self.progress.close()
        if outcome is not None:
            self.show(outcome)
        if self.status:
            raise CommandError("", returncode=self.status)

    def show(self, outcome: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(outcome) if self.as_json else self.describe(outcome))
        self.stdout.flush()

    def _run_in_home(self, options: dict[str, Any]) -> dict[str, Any] | None:
        # Here, since `score` and `verify DIR` run with no Django set up.
        from capbench_site.core.scratch import sweep
        from capbench_site.jobs.running import finish_left_over, with_follow_ups
        from capbench_site.running.database import prepare_database

        prepare_database()
        sweep()
        finish_left_over(self.progress)
        with with_follow_ups(self.progress):
            return self.run(**options)


def _plain(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, dict):
        return ", ".join(f"{name} {_plain(item)}" for name, item in value.items()) or "none"
    if isinstance(value, list | tuple):
        return "; ".join(_plain(item) for item in value) or "none"
    return str(value)
