"""The page of `stablehlo-conform locate`, in a real browser."""

import subprocess

import pytest
from playwright.sync_api import expect
from test_report import COMMANDS, HOSTILE, browser, page  # noqa: F401

OPS = 20_000
WRONG = 12_345
BACKEND = f"""program=$1; shift
sed 's/stablehlo.maximum/stablehlo.minimum/' "$program" | '{COMMANDS}/stablehlo-interp' - "$@"
"""


def op(number):
    computes = f"maximum %v{number}, %b" if number == WRONG else f"{('sine', 'cosine')[number % 2]} %v{number}"
    name = (HOSTILE + "<!--").replace('"', '\\"').replace("/", "") if number == WRONG else "op"
    return f'%v{number + 1} = stablehlo.{computes} : tensor<2x8xf32> loc("model/layer{number // 1000}/{name}")'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locate")
    head = "func.func @main(%v0: tensor<2x8xf32>, %b: tensor<2x8xf32>) -> tensor<2x8xf32> {"
    (folder / "model.mlir").write_text("\n".join([head, *map(op, range(OPS)), f"return %v{OPS} : tensor<2x8xf32>}}"]))
    (folder / "backend.sh").write_text(BACKEND)
    flags = ["--random-inputs", "1", "--backend", "sh backend.sh", "--timeout", "600", "--html", "report.html"]
    assert subprocess.run([COMMANDS / "stablehlo-conform", "locate", "model.mlir", *flags], cwd=folder).returncode == 1
    return folder / "report.html"


def test_the_wrong_op_comes_first_with_its_map(page):  # noqa: F811
    expect(page.locator("h1")).to_have_text("The back end is wrong")
    expect(page.locator("article h2")).to_contain_text("`stablehlo.maximum` is wrong")
    expect(page.locator("article summary")).to_contain_text(f"line {WRONG + 2}")
    expect(page.locator("article summary")).to_contain_text("<img src=x onerror=alert(1)>")
    assert page.locator(".map").evaluate("map => [map.width, map.height]") == [8, 2]


def test_the_table_holds_one_page_and_sorts_all(page):  # noqa: F811
    expect(page.locator("#range")).to_have_text(f"1 to 100 of {OPS}")
    expect(page.locator("tbody tr")).to_have_count(100)
    page.get_by_role("button", name="Share of bound").click()
    expect(page.locator("tbody tr").first).to_have_class("wrong")
    page.get_by_label("Layer").select_option(label="model/layer12 (wrong)")
    expect(page.locator("#range")).to_have_text("1 to 100 of 1000")
    page.get_by_label("Op or origin").fill("maximum")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_a_click_in_the_chart_finds_the_op(page):  # noqa: F811
    width = page.locator("#own").bounding_box()["width"]
    page.locator("#own").click(position={"x": 48 + (width - 48) * WRONG / OPS, "y": 20})
    expect(page.locator("tr.chosen td").first).to_have_text(str(WRONG))
