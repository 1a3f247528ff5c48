"""The synthetic sample, as two arrivals of files. The second is late, corrected and untidy."""

import csv
import gzip
import io
import json
import shutil

import duckdb
from ip_feed.test_meaning import PAIRS

ADDRESSES = ["2001:DB8:0:0:1::1", "::FFFF:192.0.2.1", "10.1.2.3/15", "2001:db8:0:1ff::/56", "::"]
FIELDS = [
    *(line for pair in PAIRS.values() for line in pair[:2]),
    r'"organization": "\u001f\u007f\b\t\\ \" ${x} \u2028", "risks": ["😀", "\uffee", "é", null]',
    '"tunnels": [{"type": "A"}, {"operator": "B"}, {"type": "A", "anonymous": false}, null]',
    '"client": {"concentration": {"density": 2e23, "skew": 1}, "spread": 9223372036854775807}',
    '"client": {"concentration": {"density": -4.9e-324}}',
    f'"organization": "{"long " * 20000}"',
]


def first(sample, data):
    days = sorted((sample / "ip_feed").iterdir())
    for day in days[0], days[2]:
        shutil.copytree(day, data / "ip_feed" / day.name)
    for source, count in ("page_summaries", -3), ("telemetry", 30):
        (data / source).mkdir()
        for file in sorted((sample / source).iterdir())[:count]:
            shutil.copy(file, data / source)
    (data / "pageviews").mkdir()
    for file in (sample / "pageviews").iterdir():
        _pageviews(file).filter("month < 3").write_parquet(str(data / "pageviews" / file.name))


def second(sample, project):
    data = project.data
    days = sorted((sample / "ip_feed").iterdir())
    shutil.rmtree(data / "ip_feed" / days[0].name)
    for day in days[1], days[3]:
        shutil.copytree(day, data / "ip_feed" / day.name)
    lines = [f'{{"ip": "198.51.100.{number}", {fields}}}' for number, fields in enumerate(FIELDS)]
    lines += [json.dumps({"network": address}) for address in ADDRESSES]
    text = "\ufeff" + "\r\n\r\n".join([*lines, lines[0]])
    project.write(f"ip_feed/{days[3].name}/it's [new] {{a,b}} 10:00 ${{x}}.JSON.GZ", text)

    corrected, as_csv, as_tsv, *others = sorted((sample / "pageviews").iterdir())
    shutil.copy(corrected, data / "pageviews")
    one_day = _pageviews(as_csv).filter("month = 2 and day = 3")
    one_day.select("* replace (view_count + 1 as view_count)").write_parquet(
        str(data / "pageviews/000000_0")
    )
    for file, name, separator in (as_csv, "a.csv", ";"), (as_tsv, "b.tsv.gz", "\t"):
        march = _pageviews(file).filter("month = 3")
        table = _table([[name.upper() for name in march.columns], *march.fetchall()], separator)
        project.write(f"pageviews/{name}", "\ufeffViews in March\r\n" + table)
    (data / "pageviews/month=3").mkdir()
    for file in others:
        march = _pageviews(file).filter("month = 3").select("* exclude (month)")
        march.write_parquet(str(data / "pageviews/month=3" / file.name))

    corrected, repeated, *_, as_csv, late, latest = sorted((sample / "page_summaries").iterdir())
    project.write(f"page_summaries/{corrected.name}", _records(corrected)[:50])
    newer = [
        page | {"revision_id": page["revision_id"] + 1, "ref_count": "12.0", "novelty": 1}
        for page in _records(repeated)[:5]
    ]
    project.write(f"page_summaries/again/{repeated.name}", newer)
    pages = _records(as_csv)
    cells = [[_cell(page.get(name)) for name in pages[0]] for page in pages]
    name = as_csv.name.replace("ndjson.gz", "csv")
    project.write(f"page_summaries/{name}", _table([list(pages[0]), *cells], ","))
    shutil.copy(late, data / "page_summaries")
    kinds = {dict: "map(text, bigint)", list: "bigint[]", int: "bigint", str: "text"}
    columns = {name: kinds[type(value)] for name, value in _records(latest)[0].items()}
    typed = duckdb.read_json(str(latest), columns=columns)
    typed.write_parquet(str(data / "page_summaries" / latest.name.removesuffix(".ndjson.gz")))

    *_, as_array, as_parquet = files = sorted((sample / "telemetry").iterdir())
    for file in files[30:-2]:
        shutil.copy(file, data / "telemetry")
    (data / "telemetry" / files[0].name).unlink()
    shutil.copy(files[1], data / "telemetry" / f"again {files[1].name}")
    project.write("telemetry/array.json", json.dumps(_records(as_array), indent=2))
    export = duckdb.read_json(str(as_parquet)).select("* replace (clientId::text as clientId)")
    export.write_parquet(str(data / "telemetry/export.parquet"))


def _pageviews(file):
    return duckdb.read_parquet(str(file))


def _records(file):
    return [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]


def _cell(value):
    return json.dumps(value) if isinstance(value, dict | list) else value


def _table(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()
