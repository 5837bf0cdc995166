from django.dispatch import Signal

# Sent with `version`, inside the transaction that makes it visible: queue a job, do no long work.
version_published = Signal()

# Sent with `dataset` and `by`, inside the transaction that changes its tolerance.
tolerance_changed = Signal()
