"""Settings, URLs and pacing: the parts that need no database."""

from pathlib import Path
from urllib.parse import quote

import pytest

from tideline.delivery.settings import Settings
from tideline.delivery.urls import parse_url
from tideline.delivery.write.pacing import MAX_BATCH, TRANSACTION_SECONDS, Pacer, Progress
from tideline.errors import TidelineError


def test_settings_come_from_the_environment():
    given = {
        "TIDELINE_SPREAD": "5h 30m",
        "TIDELINE_BUDGET": "",
        "TIDELINE_DRY_RUN": "True",
        "TIDELINE_VERIFY": "0",
        "TIDELINE_ALLOW_OLDER": "a, b",
        "TIDELINE_REPLICA_URLS": "mysql://u:a,b c@one, mysql://two",
    }
    assert Settings.from_environment(given) == Settings(
        spread=19800,
        dry_run=True,
        allow_older=("a", "b"),
        replica_urls=("mysql://u:a,b c@one", "mysql://two"),
    )


@pytest.mark.parametrize(
    ("name", "text"), [("SPREAD", "6"), ("SPREAD", "-1h"), ("DRY_RUN", "maybe"), ("WRITERS", "0")]
)
def test_an_unclear_setting_is_refused(name, text):
    with pytest.raises(TidelineError, match=f"TIDELINE_{name} is '{text}', but must be"):
        Settings.from_environment({f"TIDELINE_{name}": text})


@pytest.mark.parametrize("spell", [str, lambda text: quote(text, safe="")])
def test_a_password_may_hold_any_character(spell):
    password = "p@ss:/?#&' é\\"
    url = parse_url(f"mysql://me:{spell(password)}@[::1]:3307/db?ssl=verify", "URL")
    assert (url.password, url.host, url.port, url.database) == (password, "::1", 3307, "db")
    assert "p@ss" not in f"{url} {url!r}"


def test_a_misspelt_tls_option_is_refused():
    with pytest.raises(TidelineError, match="option that tideline does not know"):
        parse_url("mysql://me@host/db?sslca=ca.pem", "URL")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("sqlite:///srv/a.db", "/srv/a.db"),
        ("sqlite:////srv/a.db", "/srv/a.db"),
        ("sqlite:///a.db", "a.db"),
        ("sqlite:///./state/a.db", "state/a.db"),
    ],
)
def test_sqlite_paths(text, path):
    assert parse_url(text, "URL").path == Path(path).absolute()


def simulate(pacer, row_count, rows_per_second):
    """The time and size of each batch, on a server of that speed."""
    now, sent, batches = 0.0, 0, []
    pacer.begin(row_count, now)
    while sent < row_count:
        size = min(pacer.batch_size(sent, now), row_count - sent)
        now += pacer.pause(sent, now)
        batches.append((now, size))
        now, sent = now + size / rows_per_second, sent + size
        pacer.observe(size, size / rows_per_second)
    return batches


def test_six_hours_get_equal_shares_in_small_batches():
    batches = simulate(Pacer(spread=6 * 3600, deadline=None), 10_600_000, 50_000)
    for hour in range(6):
        rows = sum(size for at, size in batches if at // 3600 == hour)
        assert rows == pytest.approx(10_600_000 / 6, rel=0.01)
    assert max(size for _, size in batches) < 600


def test_the_time_left_is_the_plans_unless_the_server_is_slower():
    pacer = Pacer(spread=1000, deadline=None)
    pacer.begin(10_000, now=50)
    assert pacer.progress(0, 10_000, now=50).seconds_left is None
    assert pacer.progress(1000, 9000, now=150) == Progress(1000, 10_000, 10, 900)
    assert pacer.progress(1000, 9000, now=250) == Progress(1000, 10_000, 5, 1800)


def test_a_spread_shrinks_to_fit_the_budget():
    batches = simulate(Pacer(spread=6 * 3600, deadline=600), 1_000_000, 50_000)
    assert 500 < batches[-1][0] < 600


@pytest.mark.parametrize("speed", [100, 10_000, 1_000_000])
def test_batches_adapt_to_keep_transactions_short(speed):
    _, settled = simulate(Pacer(spread=0, deadline=None), 100_000, speed)[-2]
    assert settled == pytest.approx(min(speed * TRANSACTION_SECONDS, MAX_BATCH), rel=0.05)
