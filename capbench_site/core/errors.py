"""The one error type whose message is meant for the person who caused it."""


class UserError(Exception):
    """Bad input or a refused action. Commands, pages and the API show it with no traceback."""
