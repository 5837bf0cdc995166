import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.config.home import home_dir
from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.catalogue.benchmarks import CURATED, SOURCES, Benchmark
from datasets.catalogue.downloading import download
from datasets.catalogue.finding import files_of, folder_in
from datasets.catalogue.importing import curated_tasks, import_curated
from datasets.catalogue.sources import File, read_source
from datasets.writing import write_rows


class Command(commands.Command):
    help = f"Build {CURATED} from MMLU, TriviaQA and ARC-Challenge, and import it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("folder", nargs="?", type=Path, metavar="DIR", help="holds mmlu/, triviaqa/ and arc/")
        for source in SOURCES:
            words = f"{source.title}'s files or folder"
            add(f"--{source.key}", nargs="+", type=Path, metavar="PATH", help=words)
        add("--download", action="store_true", help="fetch the sources that are not given")
        add(
            "--out",
            type=Path,
            metavar="DIR",
            help="for the two files; default: the home's curated/",
        )
        add("--dataset", default=CURATED, metavar="NAME")

    def run(self, **options: Any) -> dict[str, Any]:
        found = [(benchmark, self._files(benchmark, options)) for benchmark in SOURCES]
        sources = [read_source(one, files, self.progress) for one, files in found if files]
        if not sources:
            raise UserError(
                "Give a folder that holds mmlu/, triviaqa/ and arc/; or name files with --mmlu, "
                "--triviaqa and --arc; or use --download."
            )
        folder = options["out"] or home_dir() / "curated"
        folder.mkdir(parents=True, exist_ok=True)
        done, manifest = import_curated(
            sources=sources, name=options["dataset"], by=None, progress=self.progress
        )
        file, manifest_file = folder / f"{CURATED}.jsonl", folder / f"{CURATED}_manifest.json"
        write_rows(file, (task.as_row() for task in curated_tasks(sources)))
        partial = manifest_file.with_suffix(".partial")
        partial.write_bytes(json.dumps(manifest, indent=2).encode() + b"\n")
        partial.replace(manifest_file)
        return {
            **done.as_json(),
            "source_counts": manifest["source_counts"],
            "category_counts": manifest["category_counts"],
            "file": str(file),
            "manifest": str(manifest_file),
        }

    def _files(self, benchmark: Benchmark, options: dict[str, Any]) -> list[File]:
        paths = options[benchmark.key] or []
        if not paths and options["folder"] and (own := folder_in(options["folder"], benchmark)):
            paths = [own]
        if not paths and options["download"]:
            paths = [download(benchmark, self.progress)]
        return [File(path, path.name) for path in files_of(benchmark, paths)]
