import json
import re
import uuid

import pytest
from django.core.management import CommandError

from capbench_site.core.errors import UserError
from capbench_site.files.models import FilePiece, StoredFile
from capbench_site.trail.models import TrailHead
from review.reporting.reports import signing
from tests.making import change, command, decide, run_jobs
from tests.review.reporting.reports.making import report, varied_run, verify
from tests.review.reviewing.audits.making import audit_of, quiz


def form_of(client, run):
    page = client.get(f"/runs/{run.pk}/report/").text
    return dict(re.findall(r'name="(token|seen)" value="([^"]+)"', page))


def test_later_work_never_changes_a_signed_report(administrator, signed_in, tmp_path, capsys):
    run, client = varied_run(administrator), signed_in(administrator)
    head, form = TrailHead.objects.get(), form_of(client, run) | {"note": "For <b>May</b>."}
    for _ in range(2):  # a double click
        client.post(f"/runs/{run.pk}/report/sign/", form)
    run_jobs()
    signed, files = run.sign_offs.get(), report(run, tmp_path / "first")
    facts = json.loads(files["report.json"])
    assert (facts["trail"]["number"], facts["trail"]["hash"]) == (head.number, head.hash)
    assert (facts["scoring"]["config"], facts["dataset"]["version"]) == (run.scoring.config, 2)
    assert b"Signed off by administrator" in files["summary.html"]
    assert b"For &lt;b&gt;May" in files["summary.html"]
    assert not signed.file.temporary
    assert "Signed off by administrator" in client.get(f"/runs/{run.pk}/report/summary/").text
    zipped = b"".join(client.get(f"/sign-offs/{signed.pk}/download/").streaming_content)
    assert 'id="moved"' not in client.get(f"/runs/{run.pk}/report/").text

    decide(administrator, run, "t0", "correct", resolve=True)
    change(run.dataset, "t7", "set_flag", flag="exclude_from_score", value=True, reason="Odd.")
    command("rescore", run.name, "--profile", "short_answer_qa")
    run.refresh_from_db()
    audit_of(run, size=20, seed=2)
    assert report(run, tmp_path / "later") == files
    assert "figures have moved" in capsys.readouterr().err
    assert b"".join(client.get(f"/sign-offs/{signed.pk}/download/").streaming_content) == zipped
    assert 'id="moved"' in client.get(f"/runs/{run.pk}/report/").text
    current = json.loads(report(run, tmp_path / "now", "--current")["report.json"])
    assert (current["sign_off"], len(current["audits"])) == (None, 2)

    command("sign_off", run.name)
    assert report(run, tmp_path / "second") != files
    assert report(run, tmp_path / "second", "--sign-off", signed.pk) == files
    assert verify(tmp_path / "later", "--trail") == verify(tmp_path / "now") == ""
    with pytest.raises(CommandError, match="has no sign-off 0"):
        report(run, tmp_path / "none", "--sign-off", 0)


def test_nobody_signs_figures_that_they_have_not_read(administrator, curator, signed_in):
    run, client = quiz(10), signed_in(administrator)
    form = form_of(client, run)
    decide(curator, run, "t2", "correct")
    assert (
        "nothing was signed" in client.post(f"/runs/{run.pk}/report/sign/", form, follow=True).text
    )
    with pytest.raises(UserError, match="nothing was signed"):  # it moved while the job waited
        signing.sign_off(run=run, by=administrator, seen=form["seen"])
    with pytest.raises(UserError, match="Only an administrator"):
        signing.sign_off(run=run, by=curator)
    assert client.post(f"/runs/{run.pk}/report/sign/", {"token": "x"}).status_code == 400
    assert not StoredFile.objects.exists()
    token = uuid.uuid4()
    signing.sign_off(run=run, by=administrator, token=token)
    with pytest.raises(UserError, match="another sign-off"):
        signing.sign_off(run=quiz(10), by=administrator, token=token)


def test_a_damaged_snapshot_is_not_handed_out(db, tmp_path):
    run = quiz(5)
    command("sign_off", run.name)
    piece = FilePiece.objects.get()
    FilePiece.objects.update(content=bytes(piece.content)[:-1] + b"!")
    with pytest.raises(CommandError, match="damaged"):
        report(run, tmp_path / "out")
    assert "was edited" in verify()
    assert list(tmp_path.iterdir()) == []
