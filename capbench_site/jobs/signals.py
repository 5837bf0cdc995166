from django.dispatch import Signal

# Sent with `job`, once its failure is stored.
job_failed = Signal()
