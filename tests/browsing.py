"""A real browser and a real JupyterLab, for tests that use the product as a student does."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE = 60  # seconds
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Keep every cell in the page, so that a test can find one without scrolling to it.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, headless."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=OFFLINE) as app,
    ):
        yield app


@pytest.fixture
def browser() -> Iterator[Browser]:
    with chromium() as app:
        yield app


@contextmanager
def jupyterlab(folder: Path) -> Iterator[str]:
    """Serve `folder` on loopback. Yields a URL that logs in: http://127.0.0.1:PORT/lab?token=TOKEN."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for plugin, values in SETTINGS.items():
            file = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        environment = os.environ | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTER_TOKEN": secrets.token_hex(16),
        }
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
        command += ["--port=0", "--LabApp.extension_manager=readonly"]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            yield _address(server, home)
        finally:
            server.terminate()
            try:
                server.wait(15)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()


def _address(server: subprocess.Popen, home: Path) -> str:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text():
            details = json.loads(next((home / "runtime").glob("jpserver-*.json")).read_text())
            return f"http://127.0.0.1:{details['port']}/lab?token={details['token']}"
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text())


def open_notebook(browser: Browser, url: str, path: str) -> Page:
    """Open the notebook at `path` under the served folder, and wait for its kernel."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(url.replace("/lab?", f"/lab/tree/{path}?reset&"))
    page.locator(".jp-Notebook .jp-Cell").first.wait_for()
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
    return page


def run_all(page: Page) -> None:
    """Choose Run All Cells, and wait until every code cell has finished."""
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
    running = page.locator(".jp-InputPrompt", has_text="[*]")
    running.first.wait_for(state="attached")
    expect(running).to_have_count(0, timeout=PATIENCE * 1000)
