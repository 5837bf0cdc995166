"""Hands a command line to Django, with CapBench's own commands as the help."""

import sys

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class

from capbench_site.core.errors import UserError
from capbench_site.core.release import release

APPS = ("capbench_site", "datasets", "evaluation", "review")


def dispatch(argv: list[str]) -> None:
    try:
        if argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(_overview())
        elif argv[1:] in (["--version"], ["version"]):
            print(release())  # Django would print its own
        else:
            execute_from_command_line(argv)
    except UserError as error:  # raised while the settings load
        sys.exit(f"Error: {error}")


def _overview() -> str:
    django.setup()
    ours = sorted((name, app) for name, app in get_commands().items() if app in APPS)
    width = max(len(name) for name, _ in ours)
    lines = [f"  {name:<{width}}  {load_command_class(app, name).help}" for name, app in ours]
    return "\n".join(["Usage: capbench COMMAND [--json] [--help]", "", *lines])
