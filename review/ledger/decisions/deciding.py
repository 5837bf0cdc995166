from review.ledger.deciding.recording import *  # noqa: F403
