"""Sending a file to the browser as it is made."""

import re
from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(content: Iterable[bytes], *, name: str, content_type: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(content, content_type=content_type)
    safe = re.sub(r"[^\w.+-]+", "_", name)
    response["Content-Disposition"] = content_disposition_header(True, safe) or "attachment"
    return response
