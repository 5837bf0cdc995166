"""Tags and filters that every template may use without loading."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django import template
from django.urls import ResolverMatch, get_script_prefix, resolve, reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from capbench_site.core.wording import counted, fixed, percent, words

register = template.Library()

for _filter in (percent, fixed, words, counted):
    register.filter(_filter)


@register.filter
def letter(index: int) -> str:
    return chr(ord("A") + index)


@register.filter
def distinct(messages: Iterable[Any] | None) -> list[Any]:
    """A finished job says its message at each poll, until the browser has left its page."""
    return list({str(message): message for message in messages or ()}.values())


@register.simple_tag(takes_context=True)
def link(context: Any, route: str, label: str, *args: Any, **attributes: Any) -> str:
    """A link that shows only to those who may follow it, and knows when it is the open page."""
    request = context["request"]
    url, match = _address(route, args, get_script_prefix())
    if not request.may_open(match):
        return ""
    current = attributes.get("current", request.path == url)
    return format_html(
        '<a href="{}" class="{}"{}>{}</a>',
        url,
        attributes.get("css", ""),
        mark_safe(' aria-current="page"' if current else ""),
        label,
    )


@register.simple_tag(takes_context=True)
def section(context: Any, route: str, label: str, *prefixes: str) -> str:
    """A link of the main menu, which is open on every page under these paths."""
    path = context["request"].path_info
    return link(
        context, route, label, current=path.startswith(prefixes) or (path, route) == ("/", "runs")
    )


@lru_cache(maxsize=2048)
def _address(route: str, args: tuple[Any, ...], prefix: str) -> tuple[str, ResolverMatch]:
    """Kept, since every page has a dozen links and each tries hundreds of patterns."""
    url = reverse(route, args=args)
    return url, resolve(f"/{url.removeprefix(prefix)}")
