from django.conf import settings
from django.db import models

from datasets.tasks.models import Dataset, Task, Version


class Change(models.Model):
    """One edit. Those with no version are the dataset's draft."""

    class Kind(models.TextChoices):
        ACCEPT_ANSWER = "accept_answer"  # {"text"}
        KNOWN_WRONG = "known_wrong"  # {"text"}
        CORRECT_KEY = "correct_key"  # {"text"}
        ADD_FACT_VARIANT = "add_fact_variant"  # {"text", "fact": which <AND> part, from 0}
        SET_FLAG = "set_flag"  # {"flag", "value", "reason"}
        CLEAR_FLAG = "clear_flag"  # {"flag"}
        EDIT = "edit"  # {editable field: its new value}
        ADD_TASK = "add_task"  # a row of input fields

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="changes")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="changes")
    kind = models.CharField(max_length=20, choices=Kind)
    value = models.JSONField()
    reason = models.TextField(default="")
    origin = models.CharField(max_length=60, default="")  # such as "proposal:12"
    from_runs = models.JSONField(default=list)  # whose answers to an open task it was made from
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="changes")
