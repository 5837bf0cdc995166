import pytest
from django.test import Client

from tests.homes import Home
from tests.making import person


@pytest.fixture
def viewer(db):
    return person("viewer")


@pytest.fixture
def reviewer(db):
    return person("reviewer")


@pytest.fixture
def curator(db):
    return person("curator")


@pytest.fixture
def administrator(db):
    return person("administrator")


@pytest.fixture
def signed_in(db):
    def client_of(user):
        client = Client()
        client.force_login(user)
        return client

    return client_of


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path)
    yield home
    home.close()
