import pytest
from support import postgres as postgresql
from support.mariadb import Server
from support.project import Project
from support.s3 import bucket, s3_server  # noqa: F401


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


@pytest.fixture(scope="session")
def postgres_server():
    with postgresql.Server() as server:
        postgresql.Database(server, "template1").query("create extension citext")
        yield server


@pytest.fixture
def postgres(postgres_server):
    """As `mariadb`."""
    database = postgres_server.new_database()
    yield database
    postgres_server.query(f"drop database {database.name} with (force)")
