import shutil

import pytest
from support import postgres as postgresql
from support.mariadb import Server
from support.project import Project
from support.s3 import bucket, s3_server  # noqa: F401

from tideline.sample import ip_feed, page_summaries, pageviews, telemetry


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """Makes projects, for fixtures that share one build and tests that need a second."""
    parse_cache = {}
    return lambda **options: Project(tmp_path_factory.mktemp("project"), parse_cache, **options)


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def built(new_project):
    """A whole build of the sample data. Tests must not change it."""
    project = new_project(keeps_artifacts=True)
    ip_feed.write(project.data / "ip_feed", 1500, 0)
    pageviews.write(project.data / "pageviews", 10000, 0)
    page_summaries.write(project.data / "page_summaries", 3000, 0)
    telemetry.write(project.data / "telemetry", 10000, 0)
    project.dbt("build")
    return project


@pytest.fixture
def moved(built, project):
    """That build's state, copied to another folder."""
    shutil.copytree(built.state, project.state, symlinks=True)
    return project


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
