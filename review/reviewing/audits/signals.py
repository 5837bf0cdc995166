from django.dispatch import Signal

# Sent with `audit` and `runs` from a job, outside any transaction, when the audit is finished for
# all of its runs; and again after each extension.
audit_finished = Signal()
