"""The rules on one page, written apart from the product. Every task has lettered options."""

from dataclasses import dataclass, field

FINAL = ("correct", "incorrect")


@dataclass(eq=False)
class Said:
    run: str
    task: str
    answer: str | None  # None: the call failed, and no other answer is the same
    person: str
    resolves: bool
    ruling: str
    version: int
    replaced_by: "Said | None" = None


@dataclass
class Run:
    answers: dict
    reviews: int = 1
    pinned: int | None = None


@dataclass
class World:
    versions: list  # for each, from 1: {task: (its key, whether it is excluded)}
    runs: dict = field(default_factory=dict)
    said: list = field(default_factory=list)  # oldest first; an undo takes one out

    def key(self, task, version):
        return self.versions[version - 1][task][0]

    def version_of(self, name):
        return self.runs[name].pinned or len(self.versions)

    def last_words(self, name, task):
        """Each person's last review and last resolution of this answer: (counting, lapsed)."""
        answer, version, last = self.runs[name].answers[task], self.version_of(name), {}
        for one in self.said:
            same = one.task == task and (one.run == name or (answer and one.answer == answer))
            lapsed = self.key(one.task, one.version) != self.key(task, version)
            of_the_future = lapsed and one.version > version and one.run != name
            if same and not one.replaced_by and not of_the_future:
                last[one.person, one.resolves] = one, lapsed
        words = sorted(last.values(), key=lambda word: self.said.index(word[0]))
        return [one for one, lapsed in words if not lapsed], [one for one, old in words if old]

    def verdict(self, name, task, *, doubted):
        """Its value, its source and who it waits for. `doubted`: flagged, or drawn for an audit."""
        if self.versions[-1][task][1]:
            return "excluded", "metric", None
        (live, lapsed), run, place = self.last_words(name, task), self.runs[name], self.said.index
        reviews, resolutions = [s for s in live if not s.resolves], [s for s in live if s.resolves]
        rulings, value = {review.ruling for review in reviews}, None
        if resolutions and resolutions[-1].ruling in FINAL:
            value, since = resolutions[-1].ruling, place(resolutions[-1])
            disputed = any(place(r) > since and r.ruling not in (value, "unsure") for r in reviews)
        else:
            disputed = bool(resolutions) or len(rulings) > 1 or not rulings <= set(FINAL)
            if not disputed and len(reviews) >= run.reviews:
                value = reviews[0].ruling
        again = any(
            not any(
                place(s) > place(old) and (s.resolves or s.version != old.version) for s in live
            )
            for old in lapsed
        )
        wanted = again or (not value and (doubted or reviews))
        waits = "curator" if disputed else "reviewer" if wanted else None
        if value:
            own = any(s.run == name and s.ruling == value for s in [*reviews, *resolutions[-1:]])
            return value, "human" if own else "reused", waits
        answer, key = run.answers[task], self.key(task, self.version_of(name))
        return ("unscored" if not answer else FINAL[answer != key]), "metric", waits

    def decide(self, new):
        slot = (new.run, new.task, new.person, new.resolves)
        standing = [s for s in self.said if not s.replaced_by]
        for old in [s for s in standing if (s.run, s.task, s.person, s.resolves) == slot][-1:]:
            old.replaced_by = new
        self.said.append(new)

    def undo(self, undone):
        self.said.remove(undone)
        for one in self.said:
            one.replaced_by = None if one.replaced_by is undone else one.replaced_by

    def erase(self, name, sampled):
        """What is also true of a surviving answer passes to it: to an audited one, if any is."""
        del self.runs[name]
        for one in [s for s in self.said if s.run == name]:
            heirs = [n for n, r in self.runs.items() if one.answer == r.answers[one.task]]
            if one.answer and heirs:
                one.run = min(heirs, key=lambda heir: (heir, one.task) not in sampled)
            else:
                self.said.remove(one)
