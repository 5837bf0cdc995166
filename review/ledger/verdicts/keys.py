"""Which results are one case, so that a decision on one of them counts for all."""

from capbench_site.core.canonical import digest


def with_passages(answer_key: str, passages_key: str) -> str:
    """With no reference, an answer is judged by its passages, so they are part of the case."""
    return digest([answer_key, passages_key])[:32] if answer_key and passages_key else answer_key


def case_keys(answer_key: str, passages_key: str) -> set[str]:
    """A decision from when the task was open goes on counting, but only with the same passages."""
    return {answer_key, with_passages(answer_key, passages_key)} - {""}
