"""The plain way to compute the main metrics: the baseline of `benchmarks.scoring_speed`.

    python benchmarks/scoring_plain.py IN.jsonl OUT.jsonl [--lexical]

It is run as a script, so that `datasets` is Hugging Face's library and not our app.
"""

import json
import re
import string
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

PUNCTUATION = str.maketrans("", "", string.punctuation)


def normalise(text: str) -> str:
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(PUNCTUATION)).split())


def token_f1(answer: str, reference: str) -> float:
    ours, theirs = answer.split(), reference.split()
    shared = sum((Counter(ours) & Counter(theirs)).values())
    return 2 * shared / (len(ours) + len(theirs)) if shared else 0.0


def lexical(row: dict[str, Any], rouge: RougeScorer) -> dict[str, float]:
    response, references = row["response"], row["references"]
    answer, normal = normalise(response), [normalise(text) for text in references]
    return {
        "exact_match": float(answer in normal),
        "token_f1": max(token_f1(answer, text) for text in normal),
        "contains_match": float(any(f" {text} " in f" {answer} " for text in normal)),
        "rouge_l": max(rouge.score(text, response)["rougeL"].fmeasure for text in references),
        "bleu": max(sacrebleu.sentence_bleu(response, [text]).score for text in references) / 100,
    }


def add_similarity(rows: list[dict[str, Any]]) -> None:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)
    texts = [text for row in rows for text in (row["response"], *row["references"])]
    vectors, at = model.encode(texts, normalize_embeddings=True), 0
    for row in rows:
        end = at + 1 + len(row["references"])
        cosine = (vectors[at + 1 : end] @ vectors[at]).max()
        row["metrics"]["semantic_similarity"] = float(cosine.clip(0, 1))
        at = end


def main() -> None:
    with Path(sys.argv[1]).open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    rouge = RougeScorer(["rougeL"])
    for row in rows:
        row["metrics"] = lexical(row, rouge)
    if "--lexical" not in sys.argv:
        add_similarity(rows)
    Path(sys.argv[2]).write_text("".join(json.dumps(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
