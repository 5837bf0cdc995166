import pytest

from tests.homes import url_of_the_test_database


@pytest.fixture
def beside(transactional_db, home):
    """A home whose processes work on this test's database."""
    home.env["DATABASE_URL"] = url_of_the_test_database()
    yield home
    home.stop_processes()  # before the tables are emptied
