import pytest

from tests.llm_server import llm  # noqa: F401


@pytest.fixture(autouse=True)
def no_encoder(monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
