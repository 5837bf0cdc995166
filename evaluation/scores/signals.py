from django.dispatch import Signal

# Sent with `scoring` and `progress`, outside any transaction, once every score is stored and
# before the run points to it. It is sent again after a crash, so listeners must be idempotent.
run_scored = Signal()
