import pytest
from support.mariadb import Server
from support.project import Project


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """Makes projects, for fixtures that share one build and tests that need a second."""
    parse_cache = {}
    return lambda **options: Project(tmp_path_factory.mktemp("project"), parse_cache, **options)


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def mariadb_server():
    """One private server. `new_database()` serves fixtures that outlive a test."""
    with Server() as server:
        yield server


@pytest.fixture
def mariadb(mariadb_server):
    """A fresh database, with `.url`, `.query(sql)` and `.records(sql)`."""
    return mariadb_server.new_database()
