from django.shortcuts import get_object_or_404

from evaluation.runs.models import Run


def run_or_404(pk: int) -> Run:
    """With all that `run_base.html` shows."""
    return get_object_or_404(Run.ready.select_related("dataset", "scoring__version"), pk=pk)
