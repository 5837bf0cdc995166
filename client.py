"""A client for a CapBench server. It needs no Django: `from capbench.client import Client`."""

import io
import os
import time
import uuid
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

import httpx
import pandas as pd
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential
from tqdm.auto import tqdm

__all__ = ["CapBenchError", "Client"]

Rows = pd.DataFrame | Iterable[Mapping[str, Any]] | str | os.PathLike[str]  # or a file's path
Named = int | str  # an id, or a name


class CapBenchError(Exception):
    """A refusal, a failed job or no answer. `status` is the HTTP status, where there was one."""

    def __init__(self, message: str, status: int | None = None, *, passing: bool = False) -> None:
        super().__init__(message)
        self.status, self.passing = status, passing


# Safe for a POST too: each carries an Idempotency-Key, so the server does it once.
_patiently = retry(
    retry=retry_if_exception(lambda error: getattr(error, "passing", False)),
    stop=stop_after_attempt(5),
    wait=wait_exponential(0.25),
    reraise=True,
)


class Client:
    """Runs and datasets go by name or id. Further keywords are the API's own fields."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        progress: bool = True,
        timeout: float = 300,
    ) -> None:
        """The defaults are CAPBENCH_URL and CAPBENCH_TOKEN."""
        self.url = (url or os.environ.get("CAPBENCH_URL") or "http://127.0.0.1:8000").rstrip("/")
        if not (token := (token or os.environ.get("CAPBENCH_TOKEN", "")).strip()):
            raise CapBenchError("Give a token, or set CAPBENCH_TOKEN. `capbench token` makes one.")
        headers = {"Authorization": f"Bearer {token}"}
        self._http = httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=timeout)
        self._progress = progress

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._http.close()

    def upload_tasks(self, rows: Rows, dataset: str, **fields: Any) -> dict[str, Any]:
        """Make a dataset or add to it, and give it."""
        made = self._upload("datasets/", rows, name=dataset, **fields)
        return dict(self.get(f"datasets/{made['dataset']}/"))

    def upload_run(self, rows: Rows, name: str, **fields: Any) -> dict[str, Any]:
        """Import and score answers, as in `dataset="support", logs=True`, and give the run."""
        return dict(self.get(f"runs/{self._upload('runs/', rows, name=name, **fields)['run']}/"))

    def upload_decisions(
        self, rows: Rows, run: Named, reviewer: str, **fields: Any
    ) -> dict[str, Any]:
        return self._upload(f"{self._run(run)}decisions/", rows, reviewer=reviewer, **fields)

    def run_model(self, dataset: Named, name: str, model: str, **fields: Any) -> dict[str, Any]:
        """Have the server ask a model, and give the run's summary."""
        made = self.work(f"{self._dataset(dataset)}model-runs/", name=name, model=model, **fields)
        if "run" not in made:
            raise CapBenchError(f"{name} stopped before its end. The same call goes on with it.")
        return self.summary(made["run"])

    def judge(self, run: Named, model: str, **fields: Any) -> dict[str, Any]:
        """Have an LLM rule on a run's doubtful results, and give the run's summary."""
        self.work(f"{self._run(run)}judge/", model=model, **fields)
        return self.summary(run)

    def audit(self, *runs: Named, **fields: Any) -> dict[str, Any]:
        """Draw an audit, as in `size=200`, and give it."""
        made = self.work("audits/", runs=[self._id("runs/", run) for run in runs], **fields)
        return dict(self.get(f"audits/{made['audit']}/"))

    def datasets(self, **filters: Any) -> pd.DataFrame:
        return self.table("datasets/", **filters)

    def runs(self, **filters: Any) -> pd.DataFrame:
        return self.table("runs/", **filters)

    def tasks(self, dataset: Named, **filters: Any) -> pd.DataFrame:
        return self.table(f"{self._dataset(dataset)}tasks/", **filters)

    def results(self, run: Named, **filters: Any) -> pd.DataFrame:
        """A row for each result. Each metric has a column too, such as `metrics.token_f1`."""
        table = self.table(f"{self._run(run)}results/", **filters)
        metrics = pd.DataFrame(list(table.get("metrics", ())), index=table.index)
        return table.join(metrics.add_prefix("metrics."))

    def summary(self, run: Named, **fields: Any) -> dict[str, Any]:
        return dict(self.get(f"{self._run(run)}summary/", **fields))

    def compare(self, baseline: Named, candidate: Named, **fields: Any) -> dict[str, Any]:
        address = f"{self._run(baseline)}compare/{self._id('runs/', candidate)}/"
        return dict(self.get(address, **fields))

    def report(self, run: Named, folder: str | os.PathLike[str]) -> Path:
        """Write the run's report into a folder, which `capbench verify` can check."""
        prepared = self.work(f"{self._run(run)}reports/")["prepared"]
        with zipfile.ZipFile(io.BytesIO(self._send("GET", f"reports/{prepared}/").content)) as made:
            made.extractall(folder)
        return Path(folder)

    def get(self, address: str, **query: Any) -> Any:
        """Any address of the API, such as "queue/"."""
        return self._send("GET", address, params=_given(query)).json()

    def post(self, address: str, **body: Any) -> Any:
        return self._write("POST", address, json=_given(body))

    def patch(self, address: str, **body: Any) -> Any:
        return self._write("PATCH", address, json=body)

    def delete(self, address: str) -> Any:
        return self._write("DELETE", address)

    def every(self, address: str, **filters: Any) -> Iterator[dict[str, Any]]:
        """The rows of a list, fetched a page at a time. `limit` is the size of a page."""
        query = {"limit": 1000, **filters}
        while True:
            page = self.get(address, **query)
            yield from page["results"]
            if not page["next"]:
                return
            # Only its place is taken: behind a proxy, the rest may name another host.
            query["after"] = httpx.URL(page["next"]).params["after"]

    def table(self, address: str, **filters: Any) -> pd.DataFrame:
        return pd.DataFrame(list(self._bar(address, self.every(address, **filters))))

    def work(self, address: str, **body: Any) -> dict[str, Any]:
        """Start a job, wait for it, and give its outcome."""
        return self.wait(self.post(address, **body))

    def wait(self, job: Mapping[str, Any]) -> dict[str, Any]:
        """Interrupting this leaves the job running; `post("jobs/ID/cancel/")` stops it."""
        pause = 0.05
        with self._bar(job["title"]) as bar:
            while job["state"] in ("queued", "running"):
                time.sleep(pause := min(1.0, pause * 1.5))
                job = self.get(f"jobs/{job['id']}/")
                bar.total = job["total"] or None
                bar.set_description_str(job["stage"] or "Waiting for a worker", refresh=False)
                bar.update(job["done"] - bar.n)
        for warning in job["warnings"]:
            warnings.warn(warning, stacklevel=3)
        if job["state"] != "done":
            raise CapBenchError(job["error"] or f"{job['title']} was {job['state']}.")
        return dict(job["outcome"])

    def _bar(self, label: str, rows: Iterable[Any] | None = None) -> Any:
        return tqdm(
            rows, desc=label, disable=not self._progress, leave=False, delay=0.5, miniters=0
        )

    def _upload(self, address: str, rows: Rows, **fields: Any) -> dict[str, Any]:
        with _file_of(rows) as file:
            return self.wait(
                self._write("POST", address, data=_given(fields), files={"file": file})
            )

    def _run(self, run: Named) -> str:
        return f"runs/{self._id('runs/', run)}/"

    def _dataset(self, dataset: Named) -> str:
        return f"datasets/{self._id('datasets/', dataset)}/"

    def _id(self, address: str, named: Named) -> int:
        if not isinstance(named, str):
            return int(named)
        if found := self.get(address, name=named)["results"]:
            return int(found[0]["id"])
        if address == "runs/" and (found := self.get(address, group=named)["results"]):
            one = found[0]["name"]
            raise CapBenchError(f"{named!r} is a group of samples. Name one, such as {one!r}.", 404)
        raise CapBenchError(f"There is no {address[:-2]} called {named!r}.", 404)

    def _write(self, method: str, address: str, **content: Any) -> Any:
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        response = self._send(method, address, headers=headers, **content)
        return response.json() if response.content else None

    @_patiently
    def _send(self, method: str, address: str, **options: Any) -> httpx.Response:
        if "://" in address:
            raise CapBenchError("Give an address within the API, such as runs/.")
        try:
            response = self._http.request(method, address, **options)
        except httpx.TransportError as error:
            raise CapBenchError(f"{self.url} did not answer: {error}", passing=True) from None
        if response.is_success:
            return response
        try:
            message = response.json()["error"]["message"]
        except (ValueError, KeyError, TypeError):
            message = f"{self.url} answered HTTP {response.status_code}, and not as CapBench does."
        passing = response.status_code in (502, 503, 504) or "Retry-After" in response.headers
        raise CapBenchError(message, response.status_code, passing=passing)


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


@contextmanager
def _file_of(rows: Rows) -> Iterator[tuple[str, IO[bytes]]]:
    if isinstance(rows, str | os.PathLike):
        with Path(rows).open("rb") as file:
            yield Path(rows).name, file
        return
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows), dtype=object)
    named = [name for name in table.index.names if name and name not in table.columns]
    table = table.reset_index(named) if named else table
    # A gap turns a column of whole numbers into floats, and the answer 1969 into 1969.0.
    lines = table.convert_dtypes().to_json(
        orient="records", lines=True, date_format="iso", double_precision=15, default_handler=str
    )
    yield "rows.jsonl", io.BytesIO(lines.encode())
