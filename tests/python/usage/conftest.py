import shutil

import pytest

from tideline.sample import ip_feed, page_summaries, pageviews, telemetry


@pytest.fixture(scope="session")
def built(new_project):
    """A whole build of the sample data. Tests must not change it."""
    project = new_project()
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
