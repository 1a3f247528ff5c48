"""Alerts of a user's own, in a project that loads tideline as a package."""

import json
import re

from support.project import ROOT
from support.webhook import SECRET, Webhook

DOCUMENTED = re.search(
    r"```sql\n-- models/alerts/stock_alerts.sql\n(.*?)```",
    (ROOT / "docs/alerts.md").read_text(),
    re.DOTALL,
)[1]
MODELS = {
    "stock": """{{ config(materialized='table') }}
        select sku, quantity from read_json('data/stock.json')""",
    "stock_alerts": DOCUMENTED,
    "noise": "{{ config(materialized='alerts') }} select 'Muted.' as message",
    "served": """{{ config(post_hook={'sql': "{{ tideline.deliver() }}", 'transaction': false}) }}
        select * from {{ ref('stock') }}""",
}


def test_each_channel_gets_an_alert_once_and_no_url_is_kept(new_shop, webhook):
    shop = new_shop(**MODELS)
    shop.keeps_artifacts = True
    shop.write("stock.json", [{"sku": "{{ 7 * 7 }}\n::error::\x1b[2J'%s", "quantity": 0}])
    message = "{{ 7 * 7 }} ::error:: [2J'%s is sold out. Order more."
    with Webhook() as flaky:
        shop.env["TIDELINE_NOTIFY"] = f"{webhook.url}, {flaky.url} nonsense://{SECRET}"
        flaky.is_up = False
        printed = shop.dbt("build", "--quiet").log.splitlines()
        assert printed[0] == f"[WARNING]: {message}"
        assert "URL 2 of TIDELINE_NOTIFY did not take it" in printed[1]
        assert "URL 3 of TIDELINE_NOTIFY is no URL" in printed[2]
        assert (webhook.take(), flaky.take()) == ([message], [])

        flaky.is_up = True
        shop.env["TIDELINE_NOTIFY"] = f"{flaky.url} {webhook.url}"
        assert f"[STILL OPEN]: {message}" in shop.dbt("build").log
        assert (webhook.take(), flaky.take()) == ([], [message])
    assert shop.query("from tideline_alert_outbox") == []
    assert shop.files_with(SECRET) == []

    results = json.loads((shop.folder / "target/run_results.json").read_text())["results"]
    [served] = [one["adapter_response"] for one in results if one["unique_id"].endswith("served")]
    assert served["rows_affected"] == 0
    assert served["deliveries"] == [
        {"table": "served", "target": "TIDELINE_SERVING_URL", "outcome": "finished"}
        | {"row_count": 1, "inserted": 0, "updated": 0, "deleted": 0, "remaining": 0}
    ]


def test_a_failed_model_is_sent_and_nothing_passes_the_gate(new_shop, webhook):
    config = "{{ config(on_error='continue') }}"
    shop = new_shop(**MODELS | {"stock": config + MODELS["stock"]})
    shop.write("stock.json", [{"sku": "A1", "quantity": 0}])
    shop.dbt("run", "--select", "stock")
    shop.write("stock.json", "{")
    shop.env["TIDELINE_NOTIFY"] = webhook.url
    log = shop.dbt("build", ok=False).log
    assert "served was not delivered" in log
    assert not (shop.state / "serving.sqlite").exists()
    [message] = webhook.take()
    assert message.startswith("stock failed: Malformed JSON")
