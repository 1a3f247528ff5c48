import duckdb
import pytest
from support.delivery import Harness, SqliteFile


@pytest.fixture(autouse=True)
def _state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TIDELINE_STATE", str(tmp_path / "state"))


@pytest.fixture
def duck():
    with duckdb.connect(config={"preserve_insertion_order": False, "threads": 2}) as connection:
        yield connection


@pytest.fixture
def maria(duck, mariadb):
    """Deliveries to a fresh MariaDB database."""
    return Harness(duck, mariadb)


@pytest.fixture(params=["mariadb", "sqlite"])
def either(request, duck, tmp_path):
    """Deliveries to each kind of database in turn."""
    if request.param == "sqlite":
        return Harness(duck, SqliteFile(tmp_path / "serving.sqlite"))
    return request.getfixturevalue("maria")
