"""What `tune_python` keeps or hurries gives what dbt alone would."""

import jinja2
import pytest
from dbt.adapters.events.types import SQLQuery
from dbt.events.types import NodeFinished
from dbt_common.events import base_types
from google.protobuf.json_format import ParseDict

from tideline.plugins import compiled_jinja, tuning

NODE = {
    "unique_id": "model.shop.stock",
    "meta": {"settings": [1, 2.5, None, True, {"name": "é"}], "empty": {}},
    "node_relation": {"schema": "marts", "alias": None},
}
TIMED = {"status": "success", "timing_info": [{"started_at": "2024-06-01T02:03:04.000005Z"}]}


@pytest.fixture
def render(tmp_path):
    """Each call stands for a new command, and tells whether it had to compile the text."""

    def render(text, **values):
        compiled = []

        class Environment(jinja2.Environment):
            def _parse(self, source, *more):
                compiled.append(source)
                return super()._parse(source, *more)

        compiled_jinja.keep(Environment, tmp_path / "kept")
        return Environment().from_string(text, globals=values).render(), bool(compiled)

    return render


def test_a_text_is_compiled_once_and_its_values_are_not_kept(render):
    assert render("{{ n + 1 }}", n=1) == ("2", True)
    assert render("{{ n + 1 }}", n=5) == ("6", False)
    assert render("{{ n + 2 }}", n=5) == ("7", True)


@pytest.mark.parametrize(
    "damage", [lambda kept: kept[:-9], lambda kept: kept.replace(b"ab", b"xy")]
)
def test_a_damaged_file_is_compiled_again(render, tmp_path, damage):
    render("abc")
    [path] = (tmp_path / "kept").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [render("abc"), render("abc")] == [("abc", True), ("abc", False)]


def test_a_folder_that_cannot_be_made_costs_only_time(render, tmp_path):
    (tmp_path / "kept").touch()
    assert [render("abc"), render("abc")] == [("abc", True)] * 2


@pytest.mark.parametrize(
    ("event", "values", "slow_fills"),
    [
        (SQLQuery, {"sql": "select 1", "node_info": NODE}, 0),
        (NodeFinished, {"node_info": NODE, "run_result": TIMED}, 1),
    ],
)
def test_a_log_event_is_the_same(monkeypatch, event, values, slow_fills):
    monkeypatch.setattr(base_types, "get_json_string_utcnow", lambda: "2024-06-01T02:03:04.000005Z")
    expected, left_to_dbt = base_types.msg_from_base_event(event(**values)), []

    def parse_dict(values, message):
        left_to_dbt.append(values)
        return ParseDict(values, message)

    monkeypatch.setattr(base_types, "ParseDict", tuning.filling_natively(parse_dict))
    assert base_types.msg_from_base_event(event(**values)) == expected
    assert len(left_to_dbt) == slow_fills


def test_a_build_keeps_its_compiled_jinja_and_logs_its_queries(built):
    assert any((built.folder / "target/compiled_jinja").iterdir())
    assert "On model.tideline.ip_snapshots: /*" in (built.folder / "logs/dbt.log").read_text()


def test_dbt_debug_connects(project):
    assert "Connection test: [OK connection ok]" in project.dbt("debug", "--connection").log
