"""Label Studio's own server, doing what `side_by_side` times of ours.

Install it apart: python -m venv FOLDER && FOLDER/bin/pip install label-studio
"""

import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
SCREEN = """<View>
<Text name="question" value="$input_text"/><Text name="reference" value="$expected_output"/>
<Text name="answer" value="$response"/>
<Choices name="decision" toName="answer">
<Choice value="correct"/><Choice value="incorrect"/>
</Choices>
</View>"""


@contextmanager
def serving(program: Path, folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ("--no-browser", "--internal-host", "127.0.0.1", "--port", str(port))
    env = {**os.environ, **OFFLINE, "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    env.pop("DATABASE_URL", None)
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, "start", *options], env=env, cwd=folder, **quiet) as server:
        try:
            _wait_for(url := f"http://127.0.0.1:{port}", server)
            yield url
        finally:
            server.kill()


def _wait_for(url: str, server: subprocess.Popen[bytes]) -> None:
    while server.poll() is None:
        with suppress(httpx.TransportError):
            httpx.get(f"{url}/health", trust_env=False)
            return
        time.sleep(1)
    raise RuntimeError("Label Studio did not start.")


class Annotator:
    def __init__(self, url: str) -> None:
        self._client = httpx.Client(base_url=url, timeout=300, trust_env=False)
        self._client.get("/user/signup/")
        account = {"email": f"{secrets.token_hex(4)}@example.com", "password": secrets.token_hex()}
        form = {
            "csrfmiddlewaretoken": self._client.cookies["csrftoken"],
            "allow_newsletters": "false",
        }
        self._client.post("/user/signup/", data=account | form | {"how_find_us": "Other"})

    def import_rows(self, rows: list[dict[str, Any]]) -> tuple[int, float]:
        """The new project, and the seconds that storing the rows took."""
        project = self._post("/api/projects/", {"title": "answers", "label_config": SCREEN})["id"]
        began = time.perf_counter()
        self._post(f"/api/projects/{project}/import", [{"data": row} for row in rows])
        return project, time.perf_counter() - began

    def open(self, project: int) -> None:
        self._project = project
        self._take_next()

    def decide(self) -> float:
        chosen = {"from_name": "decision", "to_name": "answer", "type": "choices"}
        result = [{**chosen, "value": {"choices": ["correct"]}}]
        began = time.perf_counter()
        self._post(
            f"/api/tasks/{self._task}/annotations?project={self._project}", {"result": result}
        )
        self._take_next()
        return time.perf_counter() - began

    def _take_next(self) -> None:
        self._task = self._post(f"/api/dm/actions?id=next_task&project={self._project}", {})["id"]

    def _post(self, path: str, body: Any) -> Any:
        headers = {"X-CSRFToken": self._client.cookies["csrftoken"]}
        return self._client.post(path, json=body, headers=headers).raise_for_status().json()
