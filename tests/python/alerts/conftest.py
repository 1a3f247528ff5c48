import pytest
from support.shop import new_shop  # noqa: F401
from support.webhook import Webhook


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server
