"""The job that imports an upload is `datasets.uploads`'s; these kinds tell it how."""

from datasets.uploads.kinds import register
from review.reviewing.uploads.decisions import DecisionUpload
from review.reviewing.uploads.runs import RunUpload

register(RunUpload())
register(DecisionUpload())
