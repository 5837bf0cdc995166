"""Noticing that a server dropped the start of a long prompt and still answered, as Ollama does."""

import re
from collections.abc import Sequence

from datasets.reading.cells import dig
from datasets.tasks.conversations import text_of
from evaluation.llm.replies import Message, Reply

# Ollama keeps a whole window, or half of one and a few tokens.
_EDGES = {2**power + off for power in range(9, 19) for off in (-1, 0, 2, 3)}
LEAST_WINDOW = 1000
_LEAST_TOKEN = re.compile(r"[\u3040-\u9fff]{1,3}|[^\W\u3040-\u9fff]+")
_BYTES_A_TOKEN = 4.5


def was_cut(messages: Sequence[Message], reply: Reply) -> bool:
    """Tokens read are reported, so a prompt was cut if it cannot have been so few."""
    read = reply.prompt_tokens or 0
    at_edge = read in _EDGES
    if not at_edge and read < LEAST_WINDOW:  # more likely a server that counts in its own way
        return False
    text = " ".join(map(text_of, messages))
    if at_edge:
        is_ollama = reply.raw.get("system_fingerprint") == "fp_ollama"
        return read < len(text.encode()) / (_BYTES_A_TOKEN + is_ollama)
    cached = dig(reply.raw, "usage", "cache_read_input_tokens")
    read += cached if isinstance(cached, int) else 0
    return read < 0.9 * len(_LEAST_TOKEN.findall(text))
