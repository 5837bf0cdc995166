"""What happens to a request before Django reads it, under whichever server."""

import tempfile
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

PIECE = 1 << 20


def gateway() -> WSGIApplication:
    django, prefix = WSGIHandler(), settings.EXPOSURE.path

    def application(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # A proxy may pass the public path on, or take it off.
        if prefix and f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix) or "/"
        if "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH"):
            _measure_body(environ)
        if int(environ.get("CONTENT_LENGTH") or 0) > settings.MOST_REQUEST_BYTES:
            start("413 Content Too Large", [("Content-Type", "text/plain")])
            return [b"A request takes up to %d MB.\n" % (settings.MOST_REQUEST_BYTES >> 20)]
        return django(environ, start)

    return application


def _measure_body(environ: WSGIEnvironment) -> None:
    """Django takes a body that comes in chunks, with no stated length, for an empty one."""
    body = tempfile.SpooledTemporaryFile(PIECE)  # noqa: SIM115 (it goes with the request)
    while body.tell() <= settings.MOST_REQUEST_BYTES and (
        piece := environ["wsgi.input"].read(PIECE)
    ):
        body.write(piece)
    environ["CONTENT_LENGTH"], environ["wsgi.input"] = str(body.tell()), body
    body.seek(0)
