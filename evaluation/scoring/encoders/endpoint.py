"""Embeddings from an OpenAI-compatible endpoint (OPENAI_BASE_URL, OPENAI_API_KEY)."""

import os
from collections.abc import Sequence

import numpy as np

from ..types import ScoringError
from .base import GO_ON, unit

_BATCH = 32  # the smallest limit among common self-hosted servers
_MOST_BYTES = 8000  # hosted models take 8,192 tokens, and a token is at least a byte


def _fitted(text: str) -> str:
    return text.encode()[:_MOST_BYTES].decode(errors="ignore")


class EndpointEncoder:
    def __init__(self, model: str) -> None:
        import openai

        key = os.environ.get("OPENAI_API_KEY")
        if not key and not os.environ.get("OPENAI_BASE_URL"):
            raise ScoringError(
                f"The openai back end needs OPENAI_API_KEY, or OPENAI_BASE_URL. {GO_ON}"
            )
        self._client = openai.OpenAI(api_key=key or "none", timeout=60, max_retries=4)
        self._model = model

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        batches = (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH))
        return np.concatenate([self._ask(batch) for batch in batches])

    def _ask(self, texts: Sequence[str]) -> np.ndarray:
        import openai

        try:
            reply = self._client.embeddings.create(
                model=self._model, input=list(map(_fitted, texts)), encoding_format="float"
            )
            items = sorted(reply.data, key=lambda item: item.index or 0)
            vectors = np.array([item.embedding for item in items], dtype=np.float32)
        # A server's own message can repeat the key, so only the status is passed on.
        except openai.APIStatusError as error:
            raise self._failure(f"it answered with HTTP {error.status_code}") from None
        except openai.APIConnectionError:
            raise self._failure("it could not be reached") from None
        except (openai.OpenAIError, AttributeError, TypeError, ValueError):
            raise self._failure("its reply was not a list of embeddings") from None
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise self._failure("its reply did not hold one embedding for each text")
        return unit(vectors)

    def _failure(self, cause: str) -> ScoringError:
        return ScoringError(
            f"The embeddings endpoint failed for the model {self._model}: {cause}. "
            f"Check OPENAI_BASE_URL, OPENAI_API_KEY and CAPBENCH_ENCODER. {GO_ON}"
        )
