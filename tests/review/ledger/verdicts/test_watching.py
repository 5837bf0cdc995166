from review.ledger.verdicts import watching
from review.ledger.verdicts.models import Tally
from tests.making import choice_row, decide, make_run


def test_only_a_new_decisions_task_is_read_even_where_two_changes_cancel(reviewer, monkeypatch):
    run = make_run([choice_row(f"t{n}", "B") for n in range(6)])
    for number in range(6):
        decide(reviewer, run, f"t{number}", "incorrect" if number < 2 else "correct")
    sizes, read = [], watching._read
    monkeypatch.setattr(watching, "_read", lambda rows: sizes.append(len(rows)) or read(rows))

    def wrong():
        tallies = list(Tally.objects.filter(run=run))
        rows = watching.rows_in(tallies, "a test")
        key = next(tally.key for tally in tallies if tally.value == "incorrect")
        found = run.results.filter(pk__in=rows["result"][rows["key"] == key].tolist())
        return sorted(found.values_list("task__task_id", flat=True))

    assert wrong() == ["t0", "t1"]
    decide(reviewer, run, "t0", "correct")
    decide(reviewer, run, "t5", "incorrect")
    assert (wrong(), wrong(), sizes) == (["t1", "t5"], ["t1", "t5"], [6, 2])
