"""What each kind of channel is sent. Every one of them is a webhook on loopback."""

import pytest
from apprise.plugins.discord import NotifyDiscord

from tideline.alerts import channels, log


@pytest.fixture(params=["discord", "mattermost"])
def chat(request, webhook, monkeypatch):
    """Gives the channel, and a function for the texts that it has taken."""
    monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://127.0.0.1:{webhook.server_port}")
    url, field, limit = {
        "discord": (f"discord://{'1' * 18}/{'t' * 64}", "content", 2000),
        "mattermost": (webhook.url.replace("json", "mmost"), "text", 4000),
    }[request.param]
    webhook.takes = lambda notice: len(notice[field]) <= limit
    return channels.Channel(url, 1, pytest.fail), lambda: [one[field] for one in webhook.notices]


@pytest.mark.parametrize(
    ("form", "escaped"), [("html", "&lt;b&gt;"), ("markdown", r"\[a\]"), ("text", "<b>[a](b)")]
)
def test_text_stays_text_in_every_format(webhook, form, escaped):
    channel = channels.Channel(f"{webhook.url}?format={form}", 1, pytest.fail)
    assert channel.send(log.Notice("title", "<b>[a](b)", "warning"))
    assert escaped in webhook.take()[0]


def test_a_chat_rings_nobody_whom_the_data_names(webhook):
    chat = channels.Channel(webhook.url.replace("json", "mmost"), 1, pytest.fail)
    assert chat.send(log.Notice("title", "@channel went dark, says a@b.example", "warning"))
    assert "@\N{ZERO WIDTH SPACE}channel went dark, says a@b.example" in webhook.notices[0]["text"]


def test_a_chat_shows_markdown_as_it_was_written(chat):
    channel, texts = chat
    assert channel.send(log.Notice("a", "[pay](x.example) **b** `c` ||d||\n# e\n- f", "warning"))
    assert texts()[0].endswith(r"\[pay\](x.example) \*\*b\*\* \`c\` \|\|d\|\|" + "\n\\# e\n\\- f")


def test_a_notice_that_is_too_long_is_split_and_an_endless_one_cut(chat):
    channel, texts = chat
    lines = [f"Wiki {number} {'lost pages ' * 12}too." for number in range(50)]
    assert channel.send(log.Notice("title", "\n".join(lines), "warning"))
    assert [line for line in lines if line not in "".join(texts())] == []

    before = len(texts())
    assert channel.send(log.Notice("title", "* " * 40_000, "warning"))
    assert len(texts()) - before <= channels.PARTS + 2
    assert "This was cut short" in "".join(texts()[-2:])


def test_refused_notices_hold_up_no_others_and_a_channel_that_is_down_is_soon_left(webhook):
    bodies = ["bad 0", "bad 1", "bad 2", "bad 3", "good 4", "bad 5", "good 6"]
    waiting = {number: log.Notice("t", body, "warning") for number, body in enumerate(bodies)}
    webhook.takes = lambda notice: "good" in notice["message"]
    assert sorted(channels.Channel(webhook.url, 1, print).send_all(waiting)) == [4, 6]

    webhook.is_up, webhook.request_count = False, 0
    channel = channels.Channel(webhook.url, 1, print)
    assert [*channel.send_all(waiting), *channel.send_all(waiting)] == []
    assert webhook.request_count == channels.FAILURES + 1
