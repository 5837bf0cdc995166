"""Long texts in a page. They need `site/_prose_head.html` in its head."""

from collections.abc import Container, Mapping, Sequence
from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from capbench_site.web.prose.direction import direction_of
from capbench_site.web.prose.showing import rendered
from capbench_site.web.prose.turns import turns_of

register = template.Library()
register.filter("direction", direction_of)

RENDERED_OF_A_CHAT = 100_000  # characters, from its end
FIRST_WORDS = 140


@register.filter
def markdown(text: str | None) -> SafeString:
    html = rendered(text or "")
    return mark_safe(f'<div class="prose">{html}</div>' if html else _plain(text or ""))


# The lists are joined here: a template's loop over a long chat costs more than the rest of a case.


@register.simple_tag
def turns(messages: Sequence[Mapping[str, Any]], plain: bool = False) -> SafeString:
    items, room = [], 0 if plain else RENDERED_OF_A_CHAT
    for turn in reversed(list(turns_of(messages))):
        room -= len(turn.text)
        text = markdown(turn.text) if room > 0 and turn.role == "assistant" else _plain(turn.text)
        speaker = f'<span class="speaker">{escape(turn.speaker)}</span>'
        items.append(f'<li data-role="{escape(turn.role)}">{speaker}{text}</li>')
    return mark_safe(f'<ol class="turns">{"".join(reversed(items))}</ol>')


@register.simple_tag
def passages(texts: Sequence[str], opened: Container[int] = ()) -> SafeString:
    items = (
        f'<li><details data-passage="{index}"{" open" * (index in (opened or ()))}>'
        f"<summary><strong>{index + 1}</strong>"
        f"<bdi>{escape(text[:FIRST_WORDS].strip())}</bdi></summary>{_passage(text)}</details></li>"
        for index, text in enumerate(texts)
    )
    return mark_safe(f'<ol class="passages">{"".join(items)}</ol>')


def _passage(text: str) -> str:
    """Every character stays, so that offsets hold, but blank lines at the start take no room."""
    body = text.lstrip()
    html = escape(body, quote=False).replace("\r", "&#13;")
    return (
        f'<p class="text" dir="{direction_of(body)}" data-from="{len(text) - len(body)}">{html}</p>'
    )


def _plain(text: str) -> str:
    return f'<p class="text" dir="{direction_of(text)}">{escape(text.strip(), quote=False)}</p>'


@register.filter
def shortened(text: str, most: int) -> str:
    """As `truncatechars`, which is many times slower."""
    return text if len(text) <= most else f"{text[: most - 1]}…"
