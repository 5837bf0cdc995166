from django.dispatch import Signal

# Sent with `run`, in the transaction that fills in its failed calls. A receiver returns the
# primary keys of results that must stay as they are, such as those that someone has ruled on.
refilling = Signal()
