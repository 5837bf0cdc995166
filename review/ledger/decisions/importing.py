from review.ledger.deciding.importing import *  # noqa: F403
