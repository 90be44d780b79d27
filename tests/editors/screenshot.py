"""Retake the README's picture: python -m tests.editors.screenshot"""

import tempfile
from pathlib import Path

from tests.editors.support import ROOT, until
from tests.editors.vscode import VSCode, browser_page, code_server

TEXT = """\
Dear Maria,

Your letter came back form the council today. They have lost
there copy of the lease, so we won't recieve the keys in May.
Please let me"""

SETTINGS = {
    "breadcrumbs.enabled": False,
    "editor.fontSize": 16,
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "workbench.activityBar.location": "hidden",
}


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        code_server(Path(home)) as address,
        browser_page(viewport={"width": 740, "height": 460}, device_scale_factor=1.5) as page,
    ):
        code = VSCode(page, Path(home))
        code.configure(SETTINGS)
        code.visit(f"{address}/?folder={code.folder}")
        code.open("letter.md", TEXT)
        code.press("Control+b")
        until(code.underlines, 3)
        code.type(" ")
        until(code.menu)
        until(code.underlines, 3)
        clip = {"x": 0, "y": 35, "width": 740, "height": 425}
        page.screenshot(path=ROOT / "docs" / "images" / "vscode.png", clip=clip)


if __name__ == "__main__":
    main()
