"""`python -m tests.stored_home.making` stores a small, rich home made by this release."""

import gzip
import json
import os
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

import django

from tests.llm_server import KEY, LlmServer
from tests.shared import ROOT

SAMPLE = ROOT / "review/sample"
FAULTY = {"geo-02", "geo-12", "his-09", "com-03", "art-02"}
SYSTEMS = ("terse", "chatty", "reasoning")


def fill(llm):
    """Through the commands, with relative paths so that none of this machine's is stored."""
    from tests.making import command, read_jsonl, write_jsonl

    def file(name, rows):
        return write_jsonl(Path(f"{name}.jsonl"), rows)

    def decide(run, reviewer, decisions, *options):
        rows = [{"task_id": t, "decision": d, "note": "Checked ✓"} for t, d in decisions.items()]
        options = ("--run", run, "--reviewer", reviewer, *options)
        command("import_decisions", file("decisions", rows), *options)

    tasks = read_jsonl(SAMPLE / "tasks.jsonl")
    tasks = [task for n, task in enumerate(tasks) if n % 6 == 0 or task["task_id"] in FAULTY]
    ids = [task["task_id"] for task in tasks]
    command("add_user", "administrator-1", "--role", "administrator")
    command("add_user", "curator-1", "--role", "curator")
    command("import_tasks", file("tasks", tasks), "--dataset", "quiz")
    for name in SYSTEMS:
        rows = [row for row in read_jsonl(SAMPLE / f"{name}.jsonl") if row["task_id"] in ids]
        command("import_run", file(name, rows), "--name", name, "--dataset", "quiz")
    llm.answer = "B"
    command("run_model", "quiz", "--name", "asked", "--model", "model-1", "--size", 6, "--seed", 1)

    decide("chatty", "reviewer-1", {"geo-02": "bad_task", "his-09": "correct", ids[0]: "correct"})
    decide("chatty", "reviewer-1", {ids[0]: "unsure"})
    decide("chatty", "reviewer-2", {"his-09": "incorrect"})
    decide("chatty", "curator-1", {"his-09": "correct"}, "--resolve")
    llm.answer = json.dumps({"decision": "incorrect", "reason": "Not the key.", "confidence": 0.95})
    policy = ("--policy", "confident", "--check-share", 0)
    command("judge", "reasoning", "--model", "judge-1", "--limit", 3, *policy)

    command("flag", "quiz", "exclude_from_score", "art-02", "--reason", "Its passage is missing")
    command("flag", "quiz", "time_sensitive", "geo-12", "--reason", "It changed in 2023")
    command("publish", "quiz", "--note", "First flags")
    command("lint", "quiz")
    command("suspects", "quiz")
    gathered = command("proposals", "quiz", "--gather", "lint", "--gather", "suspects")
    first, second, *_ = (proposal["id"] for proposal in gathered["proposals"])
    command("approve", "quiz", first, "--publish", "--note", "From the inbox")
    command("reject", "quiz", second)
    command("flag", "quiz", "ambiguous", ids[-1], "--reason", "Left in the draft")

    drawn = command("audit", "terse", "--size", 10, "--seed", 1)["task_ids"]
    labels = {task: "correct" if n % 4 else "incorrect" for n, task in enumerate(drawn)}
    decide("terse", "reviewer-1", labels)
    command("sign_off", "terse", "--note", "For the stored home")
    log = file("assistant", read_jsonl(SAMPLE / "assistant.jsonl")[:8])
    command("import_run", log, "--name", "week-1", "--dataset", "help", "--logs", "--tag", "web")
    aspects = [{"name": "tone", "question": "Is it kind?", "kind": "scale", "values": [1, 2, 3]}]
    Path("scorecard.json").write_text(json.dumps(aspects))
    command("scorecard", "help", "--set", "scorecard.json")
    chats = command("audit", "week-1", "--size", 6, "--seed", 1)["task_ids"]
    marks = [{"task_id": t, "decision": "correct", "tone": 1 + n % 3} for n, t in enumerate(chats)]
    command("import_decisions", file("marks", marks), "--run", "week-1", "--reviewer", "reviewer-1")
    command("sign_off", "week-1")
    pairs = command("matchup", "terse", "chatty", "--size", 4, "--seed", 1)["task_ids"]
    preferred = file("preferences", [{"task_id": task, "better": "terse"} for task in pairs])
    command(
        "import_preferences", preferred, "--runs", "terse", "chatty", "--reviewer", "reviewer-1"
    )
    command("group", "support", "--add", "reviewer-1")
    command("access", "help", "--restrict", "--group", "support", "reviewer")
    command("token", "curator-1", "--revoke", command("token", "curator-1")["id"])


def database_bytes(scratch):
    from django.conf import settings
    from django.contrib.sessions.models import Session

    from capbench_site.accounts.models import User

    User.objects.update(password="!")  # Django's mark for no password
    assert not Session.objects.exists()
    with closing(sqlite3.connect(settings.DATABASES["default"]["NAME"])) as database:
        database.execute("VACUUM INTO 'stored.sqlite3'")
    content = Path("stored.sqlite3").read_bytes()
    for private in (settings.SECRET_KEY, KEY, "pbkdf2", scratch, str(ROOT)):
        assert private.encode() not in content, "the database holds a secret or a local path"
    return content


def main():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    folder = Path(__file__).resolve().parent / project["version"]
    for name in list(os.environ):
        if name.startswith("CAPBENCH_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch, LlmServer() as llm:
        os.chdir(scratch)
        os.environ.update(llm.env, CAPBENCH_HOME=f"{scratch}/home")
        os.environ["DJANGO_SETTINGS_MODULE"] = "capbench_site.settings"
        django.setup()
        from tests.making import run_jobs
        from tests.stored_home.reading import contents

        fill(llm)
        run_jobs()
        stored = {"capbench.sqlite3": database_bytes(scratch)}
        stored["recorded.json"] = json.dumps(contents(), indent=1).encode()
    folder.mkdir(exist_ok=True)
    for name, content in stored.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))
    print(f"Stored {folder.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
