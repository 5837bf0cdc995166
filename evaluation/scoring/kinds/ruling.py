from dataclasses import dataclass

# Chances that a person would accept the answer. The middle two are doubtful, and so get a look.
RIGHT, LIKELY, UNLIKELY, WRONG = 0.98, 0.75, 0.35, 0.02


@dataclass(frozen=True, slots=True)
class Ruling:
    chance: float
    kind: str  # "maths", "figure", "yes_no", "list" or "no_answer"
    read: str  # what was taken from the answer, in words
    reason: str = ""  # for the reviewer, where the answer comes close and yet fails
    reference: str = ""

    @property
    def agrees(self) -> bool:
        return self.chance >= 0.5
