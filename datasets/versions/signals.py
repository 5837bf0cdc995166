from django.dispatch import Signal

# Sent with `version`, inside the transaction that makes it visible: queue a job, do no long work.
version_published = Signal()
