from django.dispatch import Signal

# Sent with `decisions`, all of one run, inside their transaction and after the verdicts moved.
decisions_made = Signal()
