import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from superset_pages import RECORD_TEXT, Superset
from support.project import ROOT

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@pytest.fixture(scope="session")
def serve():
    """Runs a make target that serves on a port, and gives its address."""

    @contextmanager
    def serve(target, state):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = ["make", target, f"PORT={port}"]
        environment = os.environ | {"TIDELINE_STATE": str(state)}
        with subprocess.Popen(command, cwd=ROOT, env=environment, process_group=0) as server:
            try:
                while not _is_listening(port):
                    assert server.poll() is None
                    time.sleep(0.5)
                yield f"http://127.0.0.1:{port}"
            finally:
                if server.poll() is None:
                    os.killpg(server.pid, signal.SIGTERM)

    return serve


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=next(found), args=QUIET)
        context = chromium.new_context(viewport={"width": 1024, "height": 2600})
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.add_init_script(RECORD_TEXT)
        context.set_default_timeout(90_000)
        expect.set_options(timeout=90_000)
        yield context


@pytest.fixture(scope="session")
def server(built, serve, browser, tmp_path_factory):
    """One Superset for all tests, on a state folder that links to a project's published copy."""
    state = tmp_path_factory.mktemp("state")
    with ExitStack() as running:
        superset = Superset(state, browser, running, serve)
        superset.show(built)
        superset.restart()
        yield superset


@pytest.fixture
def superset(server, built):
    server.show(built)
    return server


@pytest.fixture
def page(browser):
    """A page that fails the test on a script error, or on a request to another host."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page = browser.new_page()
    page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    page.close()
    assert faults == []
