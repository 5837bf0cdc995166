from review.reviewing.matchups.models import Matchup
from tests.making import command, make_run, row


def runs_of(count=10, equal=(), names=("old", "new")):
    """Each run's answers name it, and a later run's are longer."""
    return [
        make_run(
            [
                row(f"t{n}", "Same." if n in equal else name + " says so." * at)
                for n in range(count)
            ],
            name=name,
            similarity="lexical",
        )
        for at, name in enumerate(names, 1)
    ]


def drawn(size, runs=("old", "new"), seed=1):
    found = command("matchup", *runs, "--size", size, "--seed", seed)
    return Matchup.objects.get(pk=found["matchup"]), found["task_ids"]


def imported(folder, said, runs=("old", "new"), reviewer="ada"):
    lines = ["task_id,better", *(f"{task_id},{better}" for task_id, better in said.items())]
    (file := folder / "preferences.csv").write_text("\n".join(lines))
    return command("import_preferences", file, "--runs", *runs, "--reviewer", reviewer)
