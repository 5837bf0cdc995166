"""A text as it is shown: rendered where that adds something, and as its source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe

from capbench_site.web.prose.direction import direction_of
from capbench_site.web.prose.highlights import Highlight, as_source

# Beyond these a text is shown as its source, which bounds the parser's work on any input.
LONGEST = 60_000
MOST_MARKUP = 4000
_MARKUP = re.compile(r"[*_`$\\\[|>~<\n]")
_MAY_BE_MARKDOWN = re.compile(r"[*_`$\\\n]|\]\(|~~|<http")


@dataclass(frozen=True)
class Prose:
    source: SafeString
    rendered: SafeString | None
    direction: str

    def __str__(self) -> str:
        """A script swaps the template in, for one who asks for the source."""
        source = f'<div class="text" dir="{self.direction}">{self.source}</div>'
        if self.rendered is None:
            return mark_safe(source)
        shown = f'<div class="prose">{self.rendered}</div>'
        return mark_safe(f"{shown}<template data-other>{source}</template>")


def prose_of(text: str, highlights: Sequence[Highlight] = (), offset: int = 0) -> Prose:
    """`text` starts at `offset` of a stored text, which the highlights refer to."""
    source = as_source(text, highlights, offset)
    return Prose(source, rendered(text, highlights, offset), direction_of(text))


def rendered(text: str, highlights: Sequence[Highlight] = (), offset: int = 0) -> SafeString | None:
    if len(text) > LONGEST or not _MAY_BE_MARKDOWN.search(text):
        return None
    if len(_MARKUP.findall(text)) > MOST_MARKUP:
        return None
    from capbench_site.web.prose.markdown import render  # its libraries are slow to load

    return render(text, highlights, offset)
