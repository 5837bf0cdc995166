from datasets.lint.checks import duplicates, facts, options, questions, references

__all__ = ["duplicates", "facts", "options", "questions", "references"]
