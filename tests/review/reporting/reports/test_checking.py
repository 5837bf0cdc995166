import json
import shutil
import subprocess
import sys
import zipfile

from capbench_site.signing import keys
from review.ledger.scorecards.cards import set_scorecard
from review.reporting.reports import checking
from review.reporting.reports.contents import read_sums, signed_text
from tests.making import command, write_jsonl
from tests.review.reporting.reports.making import redo_checksums, report, varied_run, verify
from tests.review.reviewing.audits.making import audit_of, judge, quiz
from tests.shared import ROOT


def in_json(name, edit):
    def forge(folder):
        content = json.loads((folder / name).read_bytes())
        edit(content)
        (folder / name).write_text(json.dumps(content, indent=1))

    return forge


def in_text(name, old, new):
    def forge(folder):
        content = (folder / name).read_bytes()
        assert old.encode() in content
        (folder / name).write_bytes(content.replace(old.encode(), new.encode(), 1))

    return forge


def in_row(edit, **like):
    def edit_one(rows):
        edit(next(row for row in rows if like.items() <= row.items()))

    return in_json("results.json", edit_one)


def overrule(row):
    row["verdict"] = row["decisions"][-1]["decision"] = "correct"


def flatter(row):
    row.update(verdict="correct", passed=True, score=1.0)


def ease(design):
    design["least_accuracy"] = 0.1


def meet(facts):
    facts["audits"][0]["criteria"][0]["status"] = "met"


FAILED = {"verdict": "incorrect", "verdict_source": "metric"}
FORGERIES = [
    (in_row(flatter, **FAILED), "summary.json says pass_rate"),
    (in_row(lambda row: row.update(verdict="correct"), **FAILED), "neither its score nor"),
    (in_row(lambda row: row.update(verdict="excluded"), **FAILED), "says excluded is 1"),
    (in_row(lambda row: row.update(score=0.3), **FAILED), "says mean_score"),
    (
        in_row(lambda row: row.update(response="Austen"), **FAILED),
        "results.csv differs in response",
    ),
    (in_row(overrule, verdict="incorrect", verdict_source="human", critical=False), "audited.est"),
    (in_row(lambda row: row.pop("verdict")), "row 1, is no result"),
    (in_json("report.json", dict.clear), "not shaped as a report's"),
    (in_json("summary.json", lambda s: s.pop("pass_rate")), "pass_rate is none"),
    (in_json("results.json", list.pop), "audit.json: "),
    (
        in_json("summary.json", lambda s: s.update(adjudicated_rate=0.99)),
        "adjudicated_rate is 0.99",
    ),
    (in_json("summary.json", lambda s: s["audited"].update(low=0.9)), "audited.low is 0.9"),
    (in_json("summary.json", lambda s: s.update(capability="Great")), "capability is Great"),
    (in_json("summary.json", lambda s: s.update(audited=None)), "audited is none"),
    (in_json("audit.json", ease), "criteria[0].limit"),
    (in_json("report.json", lambda facts: facts.update(format=99)), "format 99"),
    (in_text("results.csv", "Charles Dickens", "Jane Austen"), "results.csv differs"),
    (in_text("checkpoint.jsonl", "Charles Dickens", "Jane Austen"), "checkpoint.jsonl differs"),
    (in_text("decisions.csv", "incorrect", "correct"), "decisions.csv differs in decision"),
    (in_text("dataset_summary.csv", ",60,", ",61,"), "dataset_summary.csv, line 2"),
    (in_text("summary.html", 'id="headline">', 'id="headline">9'), "summary.html is not what"),
    (in_text("memo.md", "accuracy: ", "accuracy: 9"), "memo.md is not what"),
    (in_text("memo.md", ": missed", ": met"), "memo.md is not what"),
    (in_text("memo.md", "## Method", "## Praise"), "memo.md is not what"),
    (in_text("summary.html", ">missed<", ">met<"), "summary.html is not what"),
    (in_json("report.json", meet), "criteria[0].status is met"),
    (in_json("report.json", lambda facts: facts["audits"].pop()), "report.json says audits"),
    (in_json("report.json", lambda f: f["audits"][1]["figures"].update(low=0.9)), "low is 0.9"),
    (in_json("report.json", lambda f: f["bands"]["score"].reverse()), "bands.score"),
    (in_json("summary.json", lambda s: s["audited"].update(sentence="All is well.")), "All is"),
    (in_json("report.json", lambda facts: facts.update(causes=[])), "report.json says causes"),
    (lambda folder: (folder / "signature.json").unlink(), "signature.json is missing"),
    (in_text("results.json", "\n]", ""), "results.json cannot be read"),
    (lambda folder: (folder / "decisions.csv").unlink(), "decisions.csv is missing"),
]


def test_a_forged_report_fails_even_with_new_checksums(reviewer, tmp_path):
    run = varied_run(reviewer, least_accuracy=0.95)
    judge(reviewer, run, audit_of(run, size=20, seed=2, least_accuracy=0.95))
    report(run, tmp_path / "true")
    assert verify(tmp_path / "true") == ""
    for number, (forge, problem) in enumerate(FORGERIES):
        folder = shutil.copytree(tmp_path / "true", tmp_path / str(number))
        forge(folder)
        assert "does not match its checksum" in verify(folder) or "missing" in problem
        redo_checksums(folder)
        assert problem in verify(folder), number


def test_a_key_tells_who_vouches_for_a_report(db, tmp_path, monkeypatch):
    run, key = quiz(5), command("public_key")["public_key"]
    (tmp_path / "key.txt").write_text(f"{key}\r\n")
    report(run, ours := tmp_path / "ours")
    assert verify(ours, "--key", key) == verify(ours, "--key", tmp_path / "key.txt") == ""
    assert "what `public_key` prints" in verify(ours, "--key", "")

    monkeypatch.setenv("CAPBENCH_SIGNING_KEY", "another server's secret, which is long enough")
    report(run, theirs := tmp_path / "theirs")
    assert verify(theirs) == ""
    assert "not signed with that key" in verify(theirs, "--key", key)

    in_json("results.json", lambda rows: None)(ours)  # it says the same, in other bytes
    redo_checksums(ours)
    assert "changed after they were signed" in verify(ours)
    in_json("signature.json", lambda said: said.update(signed_anew(ours)))(ours)
    redo_checksums(ours)
    assert verify(ours) == ""
    assert "not signed with that key" in verify(ours, "--key", key)
    assert "no report with these checksums" in verify(ours, "--trail")


def signed_anew(folder):
    sums = read_sums((folder / "SHA256SUMS").read_text())
    return {"public_key": keys.public_key(), "signature": keys.sign(signed_text(sums))}


OLD_FORGERIES = [
    (in_text("memo.md", ": missed", ": met"), "memo.md does not say of the criteria"),
    (in_text("summary.html", ">missed<", ">met<"), "summary.html does not say of the criteria"),
    (in_json("report.json", meet), "criteria[0].status is met"),
    (in_text("memo.md", "**Audited", "**Audited accuracy: 99.0%.**\n\n**Audited"), "does not lead"),
    (in_text("summary.html", 'id="headline">', 'id="headline">9'), "summary.html does not lead"),
    (in_text("memo.md", "| Capability | ", "| Capability | Not "), "does not say Capability"),
]


def test_a_report_of_the_first_release_verifies_unless_it_is_forged(tmp_path):
    old = ROOT / "tests/stored_home/0.1.0/report.zip"
    assert "format 1" in command("verify", old)["unchecked"][0]
    assert "not signed with that key" in verify(old, "--key", "0" * 64)
    for number, (forge, problem) in enumerate(OLD_FORGERIES):
        shutil.unpack_archive(old, folder := tmp_path / str(number))
        forge(folder)
        redo_checksums(folder)
        assert problem in verify(folder), number


def test_a_zip_that_unpacks_too_far_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(checking, "ALWAYS_UNPACKED", 1 << 20)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("SHA256SUMS", b" " * (4 << 20))
    assert "unpacks to 4 MB, past the limit" in verify(tmp_path / "bomb.zip")


def test_a_report_is_checked_with_no_database(reviewer, empty_home):
    home = empty_home
    out = home.path / "report"
    report(varied_run(reviewer), out)
    (out / "my notes.txt").write_text("Read on Monday.")
    found = home.run("verify", out)
    assert (found["ok"], found["results"], found["unlisted"]) == (True, 60, ["my notes.txt"])
    assert not (home.path / "home").exists()
    imports = "import sys, review.reporting.reports.checking; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", imports], cwd=ROOT, check=False).returncode == 0


def test_what_is_no_report_is_refused_in_plain_words(tmp_path):
    assert "There is no folder" in verify(tmp_path / "nowhere")
    assert "has no SHA256SUMS" in verify(tmp_path)
    (tmp_path / "SHA256SUMS").write_text(f"{'0' * 64}  ../outside\n")
    assert "line 1: not a checksum" in verify(tmp_path)
    assert "neither a report's folder nor a sound zip" in verify(tmp_path / "SHA256SUMS")
    (tmp_path / "SHA256SUMS").write_text("")
    assert "summary.json is missing" in verify(tmp_path)
    assert "NUMBER:HASH" in verify("--head", "12")


def test_an_aspects_figures_are_derived_from_the_marks_that_still_count(db, tmp_path):
    def mark(reviewer, task_ids, **marks):
        rows = [{"task_id": task, "decision": "correct", **marks} for task in task_ids]
        file = write_jsonl(tmp_path / "marks.jsonl", rows)
        command("import_decisions", file, "--run", run.name, "--reviewer", reviewer)

    run, scale = quiz(30), {"name": "tone", "kind": "scale", "values": [1, 2, 3, 4]}
    set_scorecard(dataset=run.dataset, aspects=[{**scale, "values": [1, 10]}], by=None)
    mark("first", ["t0"], tone=10)
    set_scorecard(dataset=run.dataset, aspects=[scale], by=None)
    mark("second", audit_of(run, size=20), tone=3)
    out = tmp_path / "out"
    assert "| tone: tone | 20 | 3.00 | " in report(run, out)["memo.md"].decode()
    assert verify(out) == verify() == ""
    in_json("summary.json", lambda s: s["scorecard"]["tone"]["audited"].update(low=3.5))(out)
    redo_checksums(out)
    assert "scorecard.tone.audited.low is 3.5" in verify(out)
