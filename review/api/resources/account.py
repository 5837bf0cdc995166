from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from review.api.operations import Call, operation


class AccountSerializer(serializers.Serializer):
    username = serializers.CharField()
    role = serializers.ChoiceField(Role.values)


@operation(Role.VIEWER, gives=AccountSerializer)
def get_account(call: Call) -> User:
    """Whose token this is."""
    return call.user
