"""Tasks that a careless export or import would change."""

TEXTS = [
    "007", "1e5", "TRUE", "NA", "None", "=SUM(A1)", "-3", "'quoted", "@home", "+1", "1/2",
    " spaced ", "two\nlines", "three\r\nlines\r", "tab\there", 'say "hi", then; go', "[1, 2]",
    "Ünï 漢字 🙂", "שלום", "_x000D_", "a\u2028b", "bell\x07", "back\\slash", "{", "e\u0301",
    "<r>x</r>", "no\xa0break", "A. Smith", "⏎",
]  # fmt: skip

FLAGS = {
    "exclude_from_score": {"value": True, "reason": 'He said "no",\nthen left'},
    "ambiguous": {"value": True, "reason": "no"},
    "source_answer_confidence": {"value": "low", "reason": "=1"},
}


def awkward_rows():
    rows = [
        {
            "task_id": f"t{n}",
            "input_text": f"{text} {n}?" if n % 2 else text,
            "expected_output": text,
            "references": [text, TEXTS[n - 1]],
            "incorrect_references": [TEXTS[n - 2]],
            "facts": f"{text}<OR>x<AND>y" if n % 3 else "",
            "context": text if n % 4 else "",
            "category": text.strip(),
            "metadata": {"source_dataset": "quiz", "note": text},
        }
        for n, text in enumerate(TEXTS)
    ]
    return [
        *rows,
        {"task_id": "007", "input_text": "Pick", "expected_output": "B", "choices": TEXTS[:20]},
        {"task_id": "keyless", "input_text": "Pick", "expected_output": "Z", "choices": ["x", "y"]},
        {"task_id": "letters", "input_text": "Pick", "expected_output": "A", "choices": ["B", "A"]},
        {"task_id": "long", "input_text": "word 🙂 " * 6000, "expected_output": "x" * 40_000},
        {
            "task_id": "flagged",
            "input_text": "Why?",
            "expected_output": "So",
            "metadata": {"quality_flags": FLAGS, "scoring_profile": "short_answer_qa"},
        },
    ]
