from tests.llm_server import llm  # noqa: F401
