"""Groundedness against people's faithfulness ratings on MT-RAG, beside Ragas' recorded scores.

python -m benchmarks.groundedness
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import pandas as pd

from benchmarks.public_data import public_data
from capbench_site.config.home import cache_dir
from evaluation.scoring import Case, Score, Scorer, ScoringConfig

NUMBER = re.compile(r"(?<![\w.,])[1-9]\d*(?!\w|[.,]\d)")
VERB = re.compile(r"\b(is|are|was|were|can|will|should)\b(?! not|')")
CHANGES: dict[str, Callable[[str], str]] = {
    "another number": lambda text: NUMBER.sub(lambda found: str(int(found[0]) + 3), text, 1),
    "a negation": lambda text: VERB.sub(r"\1 not", text, 1),
}
MOST_CHANGED = 60


def rated() -> pd.DataFrame:
    """The answers that have passages, each with people's mean rating."""
    folder, frames = public_data("data/mt-rag"), []
    for path in sorted(folder.glob("*.jsonl")):
        answers = pd.DataFrame(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
        marks = pd.read_csv(folder / "marks" / f"{path.stem}.csv")
        frames.append(answers.join(marks.groupby("task_id")["faithfulness"].mean(), on="task_id"))
    rows = pd.concat(frames, ignore_index=True)
    return rows[rows["contexts"].map(bool)]


def word_pairs(case: Case) -> float:
    """The plain way: the share of the answer's pairs of words that stand in the passages."""
    answer, *passages = (
        list(pairwise(re.findall(r"\w+", text.lower())))
        for text in (case.response or "", *case.contexts)
    )
    held = set().union(*passages)
    return sum(pair in held for pair in answer) / max(len(answer), 1)


def supported(cases: list[Case], scores: list[Score]) -> Iterator[Case]:
    """Each supported sentence as an answer of its own."""
    for case, score in zip(cases, scores, strict=True):
        for each in score.explanation["grounding"]:
            if each["state"] == "supported":
                yield replace(case, response=(case.response or "")[each["start"] : each["end"]])


def main() -> None:
    rows = rated()
    cases = [
        Case(chat[-1]["content"], response, messages=tuple(chat), contexts=tuple(contexts))
        for chat, response, contexts in rows[["messages", "response", "contexts"]].to_numpy()
    ]
    scorers = {
        f"meaning {meaning}": Scorer(
            ScoringConfig(similarity="lexical", meaning=meaning), cache_dir=cache_dir()
        )
        for meaning in ("off", "on")
    }
    scores = {name: list(scorer.score(cases)) for name, scorer in scorers.items()}
    values = {
        "Ragas, by an LLM": rows["ragas_faithfulness"].tolist(),
        "word pairs": list(map(word_pairs, cases)),
        **{name: [each.metrics["groundedness"] for each in some] for name, some in scores.items()},
    }
    print(f"{len(rows)} answers with passages. Spearman with people's faithfulness")
    people = pd.Series(rows["faithfulness"].tolist())
    for name, column in values.items():
        print(f"  {name}: {people.corr(pd.Series(column), method='spearman'):.3f}")

    sentences = list(supported(cases, scores["meaning off"]))
    for change, alter in CHANGES.items():
        pairs = [(case, replace(case, response=alter(case.response or ""))) for case in sentences]
        changed = [new for old, new in pairs if new.response != old.response][:MOST_CHANGED]
        print(f"{len(changed)} supported sentences, given {change}. Share flagged")
        for name, scorer in scorers.items():
            caught = sum("unsupported_claim" in each.flags for each in scorer.score(changed))
            print(f"  {name}: {caught / len(changed):.2f}")


if __name__ == "__main__":
    main()
