import sys
from argparse import ArgumentParser
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.reading import Purpose, read_rows
from datasets.sampling.arguments import add_sampling_arguments, sampling_from
from datasets.tasks.conversations import text_of
from datasets.tasks.selectors import find_dataset
from datasets.writing import write_rows
from evaluation.asking.arguments import add_candidate_arguments, candidate_from
from evaluation.asking.calling import Calling
from evaluation.asking.candidates import save_candidate
from evaluation.asking.checkpoints import check_checkpoint, replay
from evaluation.asking.functions import Function
from evaluation.asking.preflight import Preflight, preflights, scope_of
from evaluation.asking.questions import batch_input, batch_note
from evaluation.asking.running import begin_run, continue_run, discard_run, sole_asker
from evaluation.gates import TOO_MANY_UNSCORED, Floor, floor_of
from evaluation.llm.endpoints import find_endpoint
from evaluation.llm.probing import probe
from evaluation.llm.runner import CONCURRENCY
from evaluation.llm.spending import Budget
from evaluation.runs.labels import cleaned_labels, label_runs
from evaluation.runs.models import Run
from evaluation.runs.selectors import find_runs
from evaluation.scores.arguments import scoring_settings
from evaluation.scores.run_arguments import add_run_scoring_arguments, config_from
from evaluation.scores.scorers import check_encoder
from review.custody.bundles.floors import (
    add_floor_arguments,
    describe_gated,
    gated,
    status_of,
)
from review.custody.bundles.selectors import bundled_config
from review.reporting.runs.summary import summarise
from review.reporting.samples.figures import summarise_group


class Command(commands.Command):
    help = "Ask a model a dataset's tasks, and score its answers. Run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--name", required=True, metavar="RUN")
        add_candidate_arguments(parser)
        add_sampling_arguments(parser)
        calls = parser.add_argument_group("calls")
        add = calls.add_argument
        add("--concurrency", type=int, default=CONCURRENCY, metavar="N", help="default: 8")
        add("--timeout", type=float, metavar="SECONDS", help="for each attempt; default: 120")
        add("--limit", type=int, metavar="N", help="make at most N calls now, as a trial")
        add("--token-limit", type=int, metavar="N", help="stop at about this many; it can resume")
        add = calls.add_mutually_exclusive_group().add_argument
        add("--dry-run", action="store_true", help="show the scope and try the key; spend nothing")
        add("--batch-input", type=Path, metavar="FILE", help="only write the calls, for OpenAI")
        add("--replay", type=Path, metavar="FILE", help="take answers from this checkpoint first")
        add = parser.add_argument_group("labels").add_argument
        add("--system-name", metavar="NAME", help="what answers; a trend has a line for each")
        add("--tag", action="append", dest="tags", help="may be repeated")
        add_run_scoring_arguments(parser)
        add_floor_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        candidate, floor = candidate_from(options), floor_of(options)
        if floor and (options["dry_run"] or options["batch_input"]):
            raise UserError("--fail-under needs answers to test, and this would ask for none.")
        if options["samples"] > 1 and (options["batch_input"] or options["replay"]):
            raise UserError("--batch-input and --replay are for one run, not for --samples.")
        checks = preflights(
            dataset=find_dataset(options["dataset"]),
            name=options["name"],
            candidate=candidate,
            sampling=sampling_from(options),
            samples=options["samples"],
        )
        checked = checks[0]
        if options["save_candidate"]:
            save_candidate(name=options["save_candidate"], candidate=candidate, by=None)
        self.progress.warn("\n".join([_scope(checks), *checked.notes]))
        if path := options["batch_input"]:
            if path.suffix.lower() != ".jsonl":
                raise UserError("Batch input is JSON Lines: end the file's name with .jsonl.")
            if note := batch_note(candidate):
                self.progress.warn(note)
            calls = write_rows(path, batch_input(checked.plan, candidate))
            return {"file": str(path), "calls": calls}
        with ExitStack() as stack:
            function = None
            if candidate.function:
                stack.enter_context(redirect_stdout(sys.stderr))  # its prints would spoil --json
                function = stack.enter_context(closing(Function(candidate.function)))
            budget = Budget(options["token_limit"])
            how = Calling(
                options["concurrency"], options["timeout"], options["limit"], function, budget
            )
            if options["dry_run"]:
                return scope_of(checks) | {"check": self._try(checked)}
            for checked in checks:
                with sole_asker(checked.name):
                    run = self._ask(checked, how, options)
                if run.origin["failed"] and not run.results.exclude(status="failed").exists():
                    self.progress.warn("Error: every call failed.")
                    self.status = 1
                if self.status or not run.scoring:
                    break
                if how.limit is not None:
                    how = replace(how, limit=max(0, how.limit - checked.calls))
        return self._outcome(run, floor)

    def _try(self, checked: Preflight) -> str:
        candidate = checked.candidate
        if candidate.function:
            return "The function loads."
        tried = probe(find_endpoint(candidate.endpoint), candidate.model)
        if tried.level == "error":
            raise UserError(tried.message)
        return tried.message

    def _ask(self, checked: Preflight, how: Calling, options: dict[str, Any]) -> Run:
        config = config_from(options, bundled_config(checked.plan.dataset))
        scoring = checked.earlier and checked.earlier.scoring
        if not scoring:
            check_encoder(config, checked.kinds)
        elif options["like"] or any(
            value is not None for value in scoring_settings(options).values()
        ):
            self.progress.warn("The run keeps its scoring; `rescore` gives it another.")
        reading = None
        if options["replay"]:
            reading = read_rows(options["replay"], purpose=Purpose.RESPONSES)
            check_checkpoint(reading, checked)
        labels = cleaned_labels({"system": options["system_name"], "tags": options["tags"]})
        run = begin_run(checked=checked, config=config, by=None)
        label_runs(runs=[run], labels=labels, by=None)
        try:
            if reading:
                replay(run=run, reading=reading, checked=checked, progress=self.progress)
            continue_run(run=run, how=how, by=None, progress=self.progress)
        except (UserError, KeyboardInterrupt):
            if kept := run.results.exclude(status="failed").count():
                self.progress.warn(f"Answers kept: {kept:,}. The same command goes on from there.")
            elif not run.results.exists():
                discard_run(run=run, by=None)
            raise
        return run

    def _outcome(self, run: Run, floor: Floor | None) -> dict[str, Any]:
        if run.scoring:
            runs = find_runs(run.group) if run.group else [run]
            summary = gated(
                runs, floor, lambda: summarise_group(runs) if run.group else summarise(run)
            )
            self.status = status_of(summary) or self.status
            return summary | {"finished": True, "fingerprint": run.fingerprint}
        self.status = TOO_MANY_UNSCORED if floor else self.status
        self.progress.warn("The run is not finished. Without a limit, the same command goes on.")
        tasks = run.origin["plan"]["tasks"]
        return {"run": run.name, "finished": False, "asked": run.results.count(), "tasks": tasks}

    def describe(self, outcome: dict[str, Any]) -> str:
        if "example" in outcome:
            prompt = "\n\n".join(f"[{m['role']}]\n{text_of(m)}" for m in outcome["example"])
            return f"{outcome['check']}\n\nThe first prompt:\n\n{prompt}"
        return describe_gated(outcome) if outcome.get("finished") else super().describe(outcome)


def _scope(checks: list[Preflight]) -> str:
    plan, scope = checks[0].plan, scope_of(checks)
    most = scope["most_completion_tokens"]
    sources = ", ".join(f"{name} {count:,}" for name, count in plan.counts("source").items())
    return (
        f"{plan.dataset.name}, version {plan.version}: {len(plan):,} of {plan.available:,} tasks"
        + (f" ({sources})" if sources else "")
        + f".\nCalls to {scope['model']}: {scope['calls']:,}, "
        + f"with about {scope['estimated_prompt_tokens']:,} prompt tokens"
        + (f" and at most {most:,} in replies." if most else ".")
    )
