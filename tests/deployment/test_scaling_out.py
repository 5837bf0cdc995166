"""Two servers and two workers, each with a home of its own, on real PostgreSQL and Redis."""

import os
import re
import shutil
import socket
import subprocess

import httpx
import psycopg
import pytest
import redis

from capbench_site.jobs.models import Job
from capbench_site.trail.models import TrailEntry
from evaluation.scores.models import Score, Share
from evaluation.scores.rescoring import SHARES_A_HELPER
from evaluation.scores.shares import SHARE_SIZE
from review.reporting.reports.models import PreparedReport
from tests.deployment.checking import answers, assert_settled, wait_until
from tests.homes import postgres_pass
from tests.making import make_run, write_jsonl

pytestmark = postgres_pass

ROWS = (SHARES_A_HELPER - 1) * SHARE_SIZE + 4  # the smallest run that workers share
WAITING = "SELECT count(*) FROM pg_locks WHERE relation = 'evaluation_score'::regclass"
WAITING += " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
WAITING += " AND NOT granted"


class Redis:
    """It saves nothing, so a restart loses the whole queue."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.folder = f"redis://127.0.0.1:{self.port}/0", folder
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in self.process.stdout)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def is_empty(self):
        with redis.from_url(self.url) as client:
            return not client.dbsize()


@pytest.fixture
def queue(tmp_path):
    if not shutil.which("redis-server") and not os.environ.get("CI"):
        pytest.skip("redis-server is not installed")
    server = Redis(tmp_path)
    yield server
    server.kill()


def post(client, url, **sent):
    answer = client.post(url, headers={"X-CSRFToken": client.cookies["csrftoken"]}, **sent)
    assert answer.is_redirect, answer.text
    return answer.headers["Location"].lstrip("/")


def test_a_run_is_scored_once_though_redis_restarts_and_a_worker_is_killed(beside, queue):
    def machine(name):
        return {"CAPBENCH_HOME": str(beside.path / name), "REDIS_URL": queue.url}

    first, second = (beside.serve("--no-worker", env=machine(name)) for name in ("web-1", "web-2"))
    one, other = first["url"], second["url"]
    file = write_jsonl(beside.path / "large.jsonl", answers(ROWS))
    log = beside.path / "worker-2.log"

    # One sign-in and one upload, with the requests going to either server.
    with httpx.Client(trust_env=False, timeout=120) as client:
        client.get(f"{one}sign-in/")
        post(client, f"{one}sign-in/", data={k: first[k] for k in ("username", "password")})
        upload = post(
            client, f"{other}runs/upload/", files={"files": (file.name, file.read_bytes())}
        )
        settings = {"import": "", "name": "large", "profile": "source_preserved"}
        post(client, one + upload, data=settings)
        job = Job.objects.get(kind="import_upload")
        assert not queue.is_empty()
        queue.kill()
        queue.start()
        assert queue.is_empty()

        # Each worker scores a share, and is held just as it stores the scores.
        with psycopg.connect(beside.env["DATABASE_URL"]) as gate, log.open("w") as errors:
            gate.execute("LOCK TABLE evaluation_score IN EXCLUSIVE MODE")
            leader = beside.start("worker", "--threads", 1, env=machine("worker-1"))
            wait_until(lambda: gate.execute(WAITING).fetchone() == (1,))
            beside.start("worker", "--threads", 1, env=machine("worker-2"), stderr=errors)
            wait_until(lambda: gate.execute(WAITING).fetchone() == (2,))
            assert Share.objects.exclude(taken_at=None).count() == 2
            leader.kill()
            leader.wait()
            queue.kill()
        wait_until(lambda: "The sweep failed" in log.read_text())
        queue.start()
        wait_until(lambda: not Job.objects.filter(state__in=Job.OPEN).exists())

        job.refresh_from_db()
        assert (job.state, job.attempts) == ("done", 2)
        assert Score.objects.count() == Score.objects.values("result").distinct().count() == ROWS
        assert TrailEntry.objects.filter(action="run.scored").count() == 1
        assert_settled()
        assert "Traceback" not in log.read_text()
        assert re.search(r"75(\.0)?%", client.get(other + job.outcome["url"][1:]).text)

        # A report that one server writes, the other serves.
        small = make_run(answers(4), dataset="small")
        token = {"X-CSRFToken": client.cookies["csrftoken"]}
        written = client.post(f"{one}runs/{small.pk}/report/download/", headers=token)
        served = client.get(f"{other}reports/{PreparedReport.objects.get().pk}/download/")
        assert (served.status_code, served.content) == (200, written.content)
