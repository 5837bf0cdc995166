from django.dispatch import Signal

# Sent with `decisions`, all of one run, inside their transaction and after the verdicts moved.
decisions_made = Signal()

# Sent with `heirs`, which maps results that are about to be erased to results of other runs that
# are the same case. People's decisions have just been handed on, in the same transaction.
results_inherited = Signal()
