"""A reviewer who sends a running server what the review screen sends.

reviewer = HttpReviewer(url, query="run=3")
reviewer.sign_in(name, password)
reviewer.load()
seconds = reviewer.decide("correct")  # one decide-and-next
"""

import html
import re
import time
import uuid
from dataclasses import dataclass

import httpx

IN_HAND = 3
_CASE = re.compile(r'data-result="(\d+)" [^>]*data-task-id="([^"]*)" data-version="(\d+)"')
_LINK = re.compile(r'id="invitation"[^>]* value="([^"]+)"')


@dataclass(frozen=True)
class Case:
    result: int
    task_id: str
    version: int


class HttpReviewer:
    def __init__(self, url: str, query: str = "") -> None:
        self.hand: list[Case] = []
        self.given: list[Case] = []  # every case that was handed over, and not given back
        self._query, self._screen = query, uuid.uuid4().hex
        self._client = httpx.Client(base_url=url, timeout=120, trust_env=False)

    def sign_in(self, name: str, password: str) -> None:
        self._submit("/sign-in/", {"username": name, "password": password})

    def invite(self, name: str) -> str:
        """As an administrator: the one-time link of a new reviewer."""
        self._submit("/people/invite/", {"name": name, "role": "reviewer"}, page="/people/")
        return str(_LINK.findall(self._client.get("/people/").text)[0])

    def join(self, link: str, password: str) -> None:
        self._submit(link, {"new_password1": password, "new_password2": password})

    def load(self) -> None:
        self._step("load", {})

    def decide(self, decision: str = "correct", *, twice: bool = False) -> float:
        """Decide the first case in hand, and take the next. Gives the seconds that it took."""
        case = self.hand.pop(0)
        sent = {"result": case.result, "version": case.version, "decision": decision}
        sent |= {"token": uuid.uuid4().hex, "seconds": 1}
        seconds = self._step("decide", sent)
        if twice:
            self._step("decide", sent)
        return seconds

    def visit(self, path: str) -> float:
        """The seconds that a page took."""
        began = time.perf_counter()
        self._client.get(path).raise_for_status()
        return time.perf_counter() - began

    def close(self) -> None:
        """Give back the cases in hand."""
        self._post("/review/leave/", {"screen": self._screen})
        self._client.close()
        self.given = [case for case in self.given if case not in self.hand]

    def _step(self, action: str, sent: dict[str, object]) -> float:
        holding = ",".join(str(case.result) for case in self.hand)
        common = {"screen": self._screen, "holding": holding, "want": IN_HAND - len(self.hand)}
        began = time.perf_counter()
        response = self._post(f"/review/{action}/?{self._query}", sent | common)
        seconds = time.perf_counter() - began
        found = _CASE.findall(response.raise_for_status().text)
        cases = [Case(int(pk), html.unescape(name), int(version)) for pk, name, version in found]
        self.hand += cases
        self.given += cases
        return seconds

    def _submit(self, path: str, sent: dict[str, object], page: str = "") -> None:
        self._client.get(page or path).raise_for_status()
        if not self._post(path, sent).is_redirect:
            raise RuntimeError(f"{path} refused the form.")

    def _post(self, path: str, sent: dict[str, object]) -> httpx.Response:
        headers = {"X-CSRFToken": self._client.cookies["csrftoken"], "HX-Request": "true"}
        return self._client.post(path, data=sent, headers=headers)
