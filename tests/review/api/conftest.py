import pytest

from tests.review.api.calling import Api


@pytest.fixture
def api(administrator):
    return Api(administrator)
