from typing import Any

from capbench_site.running import commands
from capbench_site.signing.keys import public_key


class Command(commands.Command):
    help = "Print the key by which `verify DIR --key` knows this server's reports."

    def run(self, **options: Any) -> dict[str, Any]:
        return {"public_key": public_key()}

    def describe(self, outcome: dict[str, Any]) -> str:
        return str(outcome["public_key"])
