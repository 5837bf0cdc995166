"""A bundle that is damaged, edited or too large leaves nothing behind."""

import gzip

import pytest
from django.core.management import CommandError

from capbench_site.accounts.models import User
from capbench_site.trail.models import TrailEntry
from datasets.tasks.models import Dataset, Task
from evaluation.runs.models import Run
from review.custody.bundles import container
from tests.making import choice_row, decide, make_run
from tests.review.custody.bundles.making import exported, loaded, repack

pytestmark = pytest.mark.django_db


@pytest.fixture
def path(reviewer, tmp_path):
    run = make_run([choice_row(f"t{n}", "A") for n in range(3)], "base")
    decide(reviewer, run, "t2", "correct")
    return exported(run, tmp_path)


def refusal(path):
    models = (Dataset, Task, Run, User, TrailEntry)
    before = [model.objects.count() for model in models]
    with pytest.raises(CommandError, match=r"^base\.bundle.*Nothing was loaded") as error:
        loaded(path)
    assert [model.objects.count() for model in models] == before
    return str(error.value)


def test_damage_is_named(path):
    whole = path.read_bytes()
    text = gzip.decompress(whole)
    for content, cause in [
        (b"", "no bundle"),
        (b"task_id,response\n", "no bundle"),
        (gzip.compress(b'{"task_id": "t0"}\n'), "no bundle"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (whole[:-30], "cut short"),
        (whole[:-8] + bytes(8), "damaged"),
        (whole + whole, "checksum fails"),
        (gzip.compress(text.replace(b"Jupiter", b"Neptune")), "checksum fails"),
        (gzip.compress(b"".join(text.splitlines(keepends=True)[:-1])), "cut short"),
        (gzip.compress(text.replace(b'bundle":2,', b'bundle":12,')), "up to format 2"),
    ]:
        path.write_bytes(content)
        assert cause in refusal(path)


def test_content_that_is_wrong_under_a_right_checksum_is_named_with_its_line(path):
    whole = path.read_bytes()
    for edit, cause in [
        (lambda r: r[0]["config"].update(profile="kind"), "line 1: Unknown profile"),
        (lambda r: r[0]["config"].update(weights={"refit": 3}), "line 1: These are not weights"),
        (lambda r: r[1]["task"].update(expected_output="A"), "fingerprint"),
        (lambda r: r.pop(), "fingerprint"),
        (lambda r: r[2]["task"].update(task_id="t0"), "line 3: the id 't0' is used twice"),
        (lambda r: r[2]["task"].update(quality_flags={"odd": {}}), "line 3: 'odd' is no quality"),
        (lambda r: r[2]["baseline"].update(response="A\0"), "line 3: it holds a NUL"),
        (lambda r: r[2]["baseline"].update(position=0), "line 3: two answers have position 0"),
        (lambda r: r[2]["baseline"]["score"].update(score=7), "line 3: baseline.score.score"),
        (
            lambda r: r[2]["baseline"]["score"].update(score=float("nan")),
            "line 3: this is not JSON",
        ),
        (lambda r: r[3]["baseline"]["decisions"][0].update(critical=True), "line 4: Only an"),
        (lambda r: r[3]["baseline"]["decisions"].clear(), "line 4: it states the verdict correct"),
        (lambda r: [line.update(baseline=None) for line in r[1:]], "no answers"),
    ]:
        path.write_bytes(whole)
        repack(path, edit)
        assert cause in refusal(path)


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MOST_BYTES", 1), ("MOST_UNPACKED_BYTES", 2000), ("MOST_LINE_BYTES", 500)],
)
def test_a_bundle_past_a_limit_is_neither_loaded_nor_made(path, monkeypatch, limit, value):
    whole = path.read_bytes()
    monkeypatch.setattr(container, limit, value)
    assert "than the limit of" in refusal(path)
    with pytest.raises(CommandError, match="cannot be made"):
        exported(Run.objects.get(), path.parent)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [whole]
