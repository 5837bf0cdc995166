from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from capbench_site.accounts.models import User
from review.api import tokens
from review.api.models import Token


class BearerToken(BaseAuthentication):
    """A session never counts, so another site cannot make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, Token]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            raise AuthenticationFailed("Send a token, as 'Authorization: Bearer TOKEN'.")
        token = tokens.use(secret.strip())
        if token is None:
            raise AuthenticationFailed(
                "The token is unknown or revoked, has expired, or its owner is deactivated."
            )
        return token.person, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
