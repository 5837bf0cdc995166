from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.catalogue.benchmarks import BENCHMARKS, ROUTED_ELSEWHERE
from datasets.catalogue.downloading import download
from datasets.catalogue.finding import files_of
from datasets.catalogue.importing import import_alone
from datasets.catalogue.sources import File, read_source


class Command(commands.Command):
    help = "Import a benchmark that is kept out of the closed-book score, as a dataset of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("benchmark", choices=[benchmark.key for benchmark in ROUTED_ELSEWHERE])
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or a folder")
        parser.add_argument("--download", action="store_true", help="fetch it, in place of PATH")
        parser.add_argument("--dataset", default="", metavar="NAME", help="default: the benchmark")

    def run(self, **options: Any) -> dict[str, Any]:
        benchmark = BENCHMARKS[options["benchmark"]]
        if bool(options["paths"]) == options["download"]:
            raise UserError(f"Give either {benchmark.title}'s files or --download.")
        paths = files_of(benchmark, options["paths"] or [download(benchmark, self.progress)])
        source = read_source(benchmark, [File(path, path.name) for path in paths], self.progress)
        done = import_alone(source=source, name=options["dataset"], by=None, progress=self.progress)
        return done.as_json()
