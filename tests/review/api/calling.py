"""The API as a script sees it."""

from django.test import Client

from capbench_site.jobs import running
from review.api.tokens import issue
from tests.making import run_jobs


class Api:
    def __init__(self, person):
        self.token, self.secret = issue(person=person, name="test", by=None)
        self.client = Client(enforce_csrf_checks=True)

    def send(self, method, address, data=None, *, key=None, form=False):
        headers = {"Authorization": f"Bearer {self.secret}"}
        headers |= {"Idempotency-Key": key} if key else {}
        kind = {} if form or method == "get" else {"content_type": "application/json"}
        address = address if address.startswith("http") else f"/api/v1/{address}"
        return getattr(self.client, method)(address, data, headers=headers, **kind)

    def _done(self, response):
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def get(self, address, **query):
        return self._done(self.send("get", address, query or None))

    def post(self, address, **body):
        return self._done(self.send("post", address, body))

    def patch(self, address, **body):
        return self._done(self.send("patch", address, body))

    def all(self, address, **query):
        page = self.get(address, **query)
        rows = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            rows += page["results"]
        return rows

    def outcome(self, job):
        run_jobs()
        job = self.get(f"jobs/{job['id']}/")
        assert job["state"] == "done"
        return job["outcome"]

    def ended(self, job):
        running.run(job["id"], wait=True)
        return self.get(f"jobs/{job['id']}/")


def refusal(response):
    """(status, message)"""
    error = response.json()["error"]
    assert set(error) == {"code", "message", "fields"}
    return response.status_code, error["message"]


def task_ids(rows):
    return [row["task_id"] for row in rows]
