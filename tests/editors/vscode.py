"""Drives VS Code (code-server) in Chromium."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from tests.editors.support import PATIENCE, ROOT, install_server, program, until, write

EXTENSION = ROOT / "editor-clients" / "vscode"

BOX = ".quick-input-box input"
ROWS = ".quick-input-list .monaco-list-row"

QUIET = {
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.openRepositoryInParentFolders": "never",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}

# Much quicker than the command palette.
KEYS = [
    {"key": "f6", "command": "workbench.action.revertAndCloseActiveEditor"},
    {"key": "f7", "command": "notifications.clearAll"},
]


@contextlib.contextmanager
def code_server(home):
    """Package and install the extension, then serve the editor. Gives its address."""
    server = program("code-server", "code-server")
    env = os.environ | {"PATH": f"{Path(server).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["npm", "run", "vsix"], cwd=EXTENSION, env=env, check=True)
    # Where pipx puts it. VS Code takes PATH from a login shell, not from us.
    install_server(home / ".local" / "bin")
    env |= {"HOME": str(home), "EXTENSIONS_GALLERY": "{}"}
    env |= {f"XDG_{name}_HOME": str(home / name.lower()) for name in ("CONFIG", "DATA", "CACHE")}
    argv = [server, "--user-data-dir", home / "vscode", "--extensions-dir", home / "extensions"]
    argv += ["--disable-telemetry", "--disable-update-check"]
    vsix = EXTENSION / "ngram-lsp.vsix"
    subprocess.run([*argv, "--install-extension", vsix], env=env, check=True)
    argv += ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"]
    argv += ["--disable-workspace-trust"]
    write(home / "vscode" / "User" / "settings.json", json.dumps(QUIET))
    write(home / "vscode" / "User" / "keybindings.json", json.dumps(KEYS))
    write(home / "vscode" / "Machine" / "settings.json", "{}")
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            argv, env=env, stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield until(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0]
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def browser_page(**options):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(**options)
        yield page
        browser.close()


class VSCode:
    def __init__(self, page, home):
        page.set_default_timeout(PATIENCE * 1000)
        self.page = page
        self.home = home
        self.folder = home / "my writing"
        self.folder.mkdir(exist_ok=True)
        self.press = page.keyboard.press
        self.type = page.keyboard.type

    def configure(self, settings):
        write(self.home / "vscode" / "Machine" / "settings.json", json.dumps(settings))

    def visit(self, address):
        self.page.goto(address)
        self.page.wait_for_selector(".monaco-workbench .statusbar-item")

    def _texts(self, selector):
        texts = self.page.locator(selector).all_text_contents()
        return [text.replace("\xa0", " ") for text in texts]

    def _pick(self, query, label):
        self.press("F1")
        box = self.page.locator(BOX)
        row = self.page.locator(ROWS, has_text=label).first

        def is_listed():
            # Asked afresh each time: a command or a file may not have been known a moment ago.
            box.fill(">")
            box.fill(query)
            with contextlib.suppress(Exception):
                row.wait_for(timeout=3000)
            return row.is_visible()

        until(is_listed)
        row.click()

    def choose(self, label):
        self.page.locator(ROWS, has_text=label).first.click()

    def run(self, command):
        self._pick(f">{command}", command)

    def open(self, name, text):
        """Open a new file, with the cursor at its end."""
        path = write(self.folder / name, text)
        self._pick(str(path), path.name)
        if name.endswith(".ipynb"):
            self.page.wait_for_selector(".notebookOverlay .monaco-editor")
            return
        self.page.wait_for_selector(f'.monaco-editor.focused[data-uri$="{name}"]')
        self.press("Control+End")

    def clear(self):
        self.press("Escape")
        self.press("F7")
        while count := self.page.locator(".tabs-container .tab").count():
            self.press("F6")
            until(self.page.locator(".tabs-container .tab").count, count - 1)

    def lines(self, within=".editor-instance"):
        """The text on screen, without ghost text."""
        return self.page.evaluate(
            """within => [...document.querySelectorAll(`${within} .view-line`)]
                .sort((a, b) => a.offsetTop - b.offsetTop)
                .map(line => [...line.querySelectorAll('span > span:not([class*=ghost-text])')]
                    .map(span => span.textContent).join('').replaceAll('\\xa0', ' '))""",
            within,
        )

    def menu(self):
        return self.page.evaluate(
            """() => [...document.querySelectorAll('.suggest-widget.visible .monaco-list-row')]
                .sort((a, b) => a.dataset.index - b.dataset.index).slice(0, 5)
                .map(row => row.querySelector('.label-name').textContent)"""
        )

    def selected(self):
        return "".join(self._texts(".suggest-widget.visible .monaco-list-row.focused .label-name"))

    def ghost(self):
        return "".join(self._texts(".view-line [class*=ghost-text-decoration]"))

    def underlines(self, within=".editor-instance"):
        return self.page.locator(f"{within} .squiggly-warning").count()

    def line_number(self):
        return int(re.search(r"Ln (\d+)", *self._texts('[id="status.editor.selection"]'))[1])

    def actions(self):
        """Open the quick fixes at the cursor, and give their titles."""
        self.page.wait_for_selector(".editor-instance [class*=codicon-gutter-lightbulb]")
        self.press("Control+.")
        return self.offered_actions()

    def offered_actions(self):
        return until(lambda: self._texts(".action-widget .monaco-list-row.action .title"))

    def notifications(self):
        return self._texts(".notifications-toasts .notification-list-item-message")

    def click(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def choose_folder(self, folder, button):
        self.page.get_by_role("button", name=button, exact=True).wait_for()
        until(lambda: self._texts(ROWS))
        self.page.locator(BOX).fill(f"{folder}/")
        until(lambda: self._texts(ROWS + " .label-name"), [".."])
        self.click(button)

    def status(self):
        item = self.page.locator('[id="ngram-lsp.ngram-lsp.status"]')
        return "".join(item.evaluate_all("items => items.map(item => item.ariaLabel)"))

    def server_processes(self):
        found = subprocess.run(["pgrep", "-f", f"{self.home}/.*lsp serve"], capture_output=True)
        return set(found.stdout.split())
