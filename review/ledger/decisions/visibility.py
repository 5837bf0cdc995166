from review.ledger.deciding.visibility import *  # noqa: F403
