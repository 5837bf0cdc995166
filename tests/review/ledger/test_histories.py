"""Any history leaves the product where `rules` says. CAPBENCH_TEST_HISTORIES tries more of them."""

import os
from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT
from capbench_site.jobs import running
from capbench_site.trail.problems import Problems
from datasets.tasks.models import Dataset
from datasets.versions.drafts import draft_of
from datasets.versions.publishing import publish
from datasets.versions.rollback import draft_rollback
from evaluation.runs.models import Run
from review.custody.erasing import caches, storage
from review.ledger.deciding.bulk import record_many
from review.ledger.deciding.recording import Entry, undo
from review.ledger.decisions.models import Decision
from review.ledger.exports.rows import result_rows
from review.ledger.verdicts.models import BlindCase, Verdict
from review.ledger.verdicts.rederiving import check_verdicts
from review.ledger.verdicts.selectors import counts_of
from review.reviewing.queue.models import Lease
from review.reviewing.queue.progress import progress_of
from review.reviewing.queue.scope import Scope
from review.reviewing.queue.serving import next_case
from review.reviewing.teams.policy import set_policy
from tests.homes import sqlite_pass
from tests.making import change, choice_row, command, decide, make_run, person, run_jobs, verdict
from tests.review.ledger import rules
from tests.review.reviewing.audits.making import audit_of

HISTORIES = int(os.environ.get("CAPBENCH_TEST_HISTORIES", 2))
SEED = int(os.environ.get("CAPBENCH_TEST_SEED", 1))
TASKS = ("a", "b")
PEOPLE = {"one": "reviewer", "two": "reviewer", "three": "curator", "four": "curator"}

# "A or B" names no option clearly, so it is flagged. A wrong letter is not.
answers = st.tuples(*[st.sampled_from(["A", "B", "A or B", None])] * len(TASKS))
tasks, people = st.sampled_from(TASKS), st.sampled_from(list(PEOPLE))
rulings = st.sampled_from([*rules.FINAL, *rules.FINAL, "unsure", "bad_task"])
picks = st.integers(0, 50)


class Histories(RuleBasedStateMachine):
    users = None

    def __init__(self):
        super().__init__()
        self.atomic = transaction.atomic()
        self.atomic.__enter__()
        self.world = rules.World([dict.fromkeys(TASKS, ("B", False))])
        self.times, self.made, self.steps = {}, 0, 0

    def teardown(self):
        try:
            assert command("verify")["ok"]
        finally:
            transaction.set_rollback(True)
            self.atomic.__exit__(None, None, None)

    def pick(self, number):
        return Run.objects.get(name=list(self.world.runs)[number % len(self.world.runs)])

    def note(self, run, task, who, resolves, ruling, decision):
        answer, version = self.world.runs[run.name].answers[task], self.world.version_of(run.name)
        said = rules.Said(run.name, task, answer, who, resolves, ruling, version)
        self.world.decide(said)
        self.times[said] = decision.at

    def sampled(self):
        return set(BlindCase.objects.values_list("result__run__name", "task__task_id"))

    @initialize(given=answers)
    def start(self, given):
        self.import_run(given)
        self.import_run(given)

    @precondition(lambda self: len(self.world.runs) < 3)
    @rule(given=answers)
    def import_run(self, given):
        self.made += 1
        name, given = f"run-{self.made}", dict(zip(TASKS, given, strict=True))
        make_run([choice_row(task, answer) for task, answer in given.items()], name)
        self.world.runs[name] = rules.Run(given)

    @rule(run=picks, task=tasks, who=people, ruling=rulings)
    def review(self, run, task, who, ruling):
        run = self.pick(run)
        self.note(run, task, who, False, ruling, decide(self.users[who], run, task, ruling))

    @rule(run=picks, task=tasks, who=st.sampled_from(["three", "four"]), ruling=rulings)
    def resolve(self, run, task, who, ruling):
        run = self.pick(run)
        made = decide(self.users[who], run, task, ruling, resolve=True)
        self.note(run, task, who, True, ruling, made)

    @rule(run=picks, who=people, ruling=rulings)
    def import_decisions(self, run, who, ruling):
        run, by = self.pick(run), self.users[who]
        entries = [Entry(verdict(run, t).pk, ruling, note=f"File {self.steps}") for t in TASKS]
        with running.with_follow_ups(SILENT):
            record_many(run=run, entries=entries, kind="review", by=by, actor=by)
        for made in run.decisions.filter(note=entries[0].note):
            self.note(run, made.task.task_id, who, False, ruling, made)

    @precondition(lambda self: self.world.said)
    @rule(which=picks)
    def undo(self, which):
        standing = [said for said in reversed(self.world.said) if not said.replaced_by]
        said = standing[which % len(standing)]
        by = self.users[said.person]
        rows = Decision.objects.filter(by=by, task__task_id=said.task, at=self.times[said])
        undo(decision=rows.earliest("pk"), by=by)
        self.world.undo(said)

    @rule(run=picks, reviews=st.integers(1, 3))
    def ask_for_reviews(self, run, reviews):
        run = self.pick(run)
        set_policy(run=run, reviews=reviews, by=None)
        run_jobs()
        self.world.runs[run.name].reviews = reviews

    @rule(runs=st.sets(picks, min_size=1, max_size=2), size=st.integers(1, 2))
    def audit(self, runs, size):
        with suppress(UserError):  # there may be nothing left to draw
            audit_of(*map(self.pick, runs), size=size)

    @rule(task=tasks, exclusion=st.booleans())
    def publish(self, task, exclusion):
        dataset, (key, out) = Dataset.objects.get(), self.world.versions[-1][task]
        if not exclusion:
            key = "A" if key == "B" else "B"
            change(dataset, task, "correct_key", text=key)
        elif out := not out:
            change(dataset, task, "set_flag", flag="exclude_from_score", reason="Leaked")
        else:
            change(dataset, task, "clear_flag", flag="exclude_from_score")
        self.world.versions.append(self.world.versions[-1] | {task: (key, out)})

    @precondition(lambda self: len(self.world.versions) > 1)
    @rule()
    def roll_back(self):
        dataset = Dataset.objects.get()
        draft_rollback(dataset=dataset, number=dataset.version, by=None)
        with running.with_follow_ups(SILENT):
            publish(dataset=dataset, by=None)
        assert not draft_of(dataset)
        self.world.versions.append(self.world.versions[-2])

    @rule(run=picks, version=picks, threshold=st.sampled_from([0.5, 0.6]))
    def rescore(self, run, version, threshold):
        name, last = self.pick(run).name, len(self.world.versions)
        version = last - version % last
        command("rescore", name, "--version", version, "--threshold", threshold)
        self.world.runs[name].pinned = version if version < last else None

    @precondition(lambda self: len(self.world.runs) > 1)
    @rule(run=picks)
    def erase(self, run):
        name, sampled = self.pick(run).name, self.sampled()
        command("erase", "--run", name, "--yes")
        self.world.erase(name, sampled)

    @invariant()
    def the_product_agrees(self):
        self.steps += 1
        sampled, problems, expected = self.sampled(), Problems(), {}
        for run in Run.ready.select_related("dataset", "scoring"):
            rows = {row["task_id"]: row for row in result_rows(run)}
            queues = dict(Verdict.objects.filter(run=run).values_list("task__task_id", "queue"))
            for task, row in rows.items():
                doubted = bool(row["flags"]) or (run.name, task) in sampled
                expected[run.name, task] = self.world.verdict(run.name, task, doubted=doubted)
                waits = {"none": None, "escalated": "curator"}.get(queues[task], "reviewer")
                assert (row["verdict"], row["verdict_source"], waits) == expected[run.name, task]
            values, counts = Counter(row["verdict"] for row in rows.values()), counts_of(run)
            assert values == Counter({name: getattr(counts, name) for name in values})
            assert counts.results == len(TASKS)
            check_verdicts(run, problems)
        assert not problems.listed
        self.check_queue(list(PEOPLE)[self.steps % len(PEOPLE)], expected)

    def check_queue(self, who, expected):
        """One person is offered each waiting answer once, unless they have had their say on it."""
        waiting = {
            (name, task): (task, self.world.runs[name].answers[task] or name)
            for (name, task), (_, _, waits) in expected.items()
            if waits == "reviewer"
        }
        assert progress_of(Scope()).left == len(set(waiting.values()))
        wanted = {
            case
            for (name, task), case in waiting.items()
            if not any(
                said.person == who and not said.resolves
                for said in self.world.last_words(name, task)[0]
            )
        }
        by, offered = self.users[who], []
        while case := next_case(by=by, scope=Scope(), holding=[one.pk for one in offered]):
            offered.append(case)
        Lease.objects.all().delete()
        found = [(case.task.task_id, case.result.response or case.run.name) for case in offered]
        assert Counter(found) == Counter(wanted)


@sqlite_pass
@pytest.mark.django_db
def test_after_every_step_of_any_history_the_product_holds_to_the_rules(monkeypatch):
    monkeypatch.setattr(storage, "compact", lambda: None)  # it cannot run in a transaction
    monkeypatch.setattr(caches, "empty", lambda *marks: None)
    monkeypatch.setattr(Histories, "users", {n: person(role, n) for n, role in PEOPLE.items()})
    how = settings(
        max_examples=HISTORIES,
        stateful_step_count=25,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(Histories), settings=how)
