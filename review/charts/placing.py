from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe


def share(value: float, top: float) -> str:
    """Where a value stands between 0 and `top`, as an SVG length."""
    part = value / top if top > 0 else 0
    return f"{min(max(part, 0), 1) * 100:.2f}%"


def drawn(chart: str, **context: object) -> SafeString:
    return mark_safe(render_to_string(f"review/charts/{chart}.html", context))
