import pytest
from support.project import Project


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """Makes projects, for fixtures that share one build and tests that need a second."""
    parse_cache = {}
    return lambda **options: Project(tmp_path_factory.mktemp("project"), parse_cache, **options)


@pytest.fixture
def project(new_project):
    return new_project()
