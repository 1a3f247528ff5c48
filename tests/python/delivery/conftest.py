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


@pytest.fixture
def pg(duck, postgres):
    """Deliveries to a fresh PostgreSQL database."""
    return Harness(duck, postgres)


@pytest.fixture
def sqlite(duck, tmp_path):
    return Harness(duck, SqliteFile(tmp_path / "serving.sqlite"))


@pytest.fixture(params=["maria", "pg", "sqlite"])
def either(request):
    """Deliveries to each kind of database in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["maria", "pg"])
def server(request):
    """Deliveries to each kind of server in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def unseen_edits(monkeypatch):
    """Servers that keep no evidence of writes, as after their counters are lost."""
    for catalog in ("mysql.catalog.MySqlCatalog", "postgres.catalog.PostgresCatalog"):
        monkeypatch.setattr(f"tideline.delivery.databases.{catalog}.writes", lambda *_: None)
