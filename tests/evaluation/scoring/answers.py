from evaluation.scoring import Case, Scorer, ScoringConfig


def judged(response, reference="", question="", *, config=None, llm=None, **task):
    """One answer's score. The back end is lexical unless `config` names another."""
    scorer = Scorer(ScoringConfig(**{"similarity": "lexical", **(config or {})}), llm=llm)
    (score,) = scorer.score([Case(question, response, reference, **task)])
    return score
