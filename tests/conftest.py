import gc
import shutil

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.core.servers.basehttp import WSGIRequestHandler
from django.db import connection
from django.db.models.signals import post_migrate
from django.test import Client

from tests.homes import Home
from tests.making import person
from tests.migrated import migrated_database, on_server

WSGIRequestHandler.disable_nagle_algorithm = True  # or each reply of `live_server` waits 40 ms


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker):
    """A copy of a migrated database, in place of running the migrations again."""
    name = connection.settings_dict["TEST"]["NAME"]
    if connection.vendor == "sqlite":
        shutil.copy(migrated_database(), name)
    else:
        on_server(f"CREATE DATABASE {name} TEMPLATE {migrated_database()}")
    connection.settings_dict["NAME"] = name
    # No home has Django's permissions, and each emptying of the tables would make them anew.
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)
    yield
    with django_db_blocker.unblock():
        connection.close()
    if connection.vendor != "sqlite":
        on_server(f"DROP DATABASE {name} WITH (FORCE)")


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
    home = Home(tmp_path, migrated=True)
    yield home
    home.close()


@pytest.fixture
def empty_home(tmp_path):
    home = Home(tmp_path)
    yield home
    home.close()


def pytest_collection_finish():
    """Every full collection would otherwise walk all the imported modules again."""
    gc.freeze()
    gc.set_threshold(100_000, 20, 100)  # as a command has it
