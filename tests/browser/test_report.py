"""The HTML report of stablehlo-conform, in a real browser. Needs playwright, chromium on PATH, and `cargo build`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

COMMANDS = Path(os.environ.get("STABLEHLO_BIN", Path(__file__).parents[2] / "target/debug")).resolve()
HOSTILE = "\"'></pre></details><img src=x onerror=alert(1)><script>alert(2)</script>&amp;"
HOSTILE_NAME = "<img src=x onerror=alert(3)>"

BACKEND = f"""
case $1 in
  */crash/*) cat hostile.txt >&2; exit 70;;
  */wrong/*) exit 0;;
  *img*) exit 3;;
  *) exec '{COMMANDS}/stablehlo-interp' "$@";;
esac
"""


def write_case(suite, name, op, element, **fields):
    folder = suite / name
    folder.mkdir(parents=True)
    (folder / "case.json").write_text(json.dumps({"ops": [op], "types": [element], **fields}))
    (folder / "program.mlir").write_text(
        f"""// {HOSTILE}
        func.func @main() -> tensor<f32> {{
          %0 = stablehlo.constant dense<1.0> : tensor<f32>
          return %0 : tensor<f32>
        }}"""
    )


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_case(folder / "suite", "good", "add", "f32")
    write_case(folder / "suite", "wrong", "add", "f32")
    write_case(folder / "suite", "fine", "add", "i8")
    write_case(folder / "suite", "crash", "sine", "f32", about=HOSTILE)
    write_case(folder / "suite", HOSTILE_NAME, HOSTILE, HOSTILE)
    (folder / "backend.sh").write_text(BACKEND)
    (folder / "hostile.txt").write_text(HOSTILE)
    command = [COMMANDS / "stablehlo-conform", "run", "suite", "--backend", "sh backend.sh", "--html", "report.html"]
    assert subprocess.run(command, cwd=folder).returncode == 1
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, report):
    """The open report. It must load no other file, raise no dialog and log no error."""
    page, surprises = browser.new_page(), []
    page.on("request", lambda request: request.url == report.as_uri() or surprises.append(request.url))
    page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("console", lambda message: surprises.append(message.text))
    page.goto(report.as_uri())
    yield page
    assert surprises == []


def test_a_cell_opens_into_its_failures(page):
    shown = page.locator("details:visible summary b")
    expect(page.locator("h1")).to_have_text("2 of 5 cases pass")
    expect(shown).to_have_text(["wrong", "crash", HOSTILE_NAME])
    expect(page.get_by_title("add on i8")).to_be_disabled()
    expect(page.get_by_title("add on f32")).to_have_text("✗1/2")

    page.get_by_title("add on f32").click()
    expect(shown).to_have_text(["wrong"])
    expect(page.locator("pre:visible").first).to_have_text("result_0.npy was not written")

    page.get_by_title("crashed").press("Enter")
    expect(shown).to_have_text(["crash"])
    page.get_by_text("show all").click()
    expect(shown).to_have_count(3)


def test_hostile_text_stays_text(page):
    page.get_by_title("sine on f32").click()
    expect(page.locator("details:visible p")).to_have_text(HOSTILE)
    expect(page.locator("pre:visible").nth(1)).to_have_text(HOSTILE)
    expect(page.locator("pre:visible").nth(2)).to_contain_text(HOSTILE)

    page.locator("td button.unsupported").click()
    expect(page.locator("#choice")).to_have_text(f"{HOSTILE} on {HOSTILE}")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(1)
