"""A pytest plugin that keeps the tests whose result can depend on the database engine."""

import pytest

_DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    # A browser shows the same page whichever engine is behind it.
    items[:] = [
        item
        for item in items
        if (item.get_closest_marker("django_db") or _DATABASE_FIXTURES & set(item.fixturenames))
        and item.path.parent.name != "browser"
    ]
