"""report.html in real browsers, with real keys and clicks. A browser that is not installed is skipped."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import standin
from pages import HOSTILE, written
from playwright.sync_api import expect, sync_playwright
from suites import PLUGIN, suite

import harness
from harness.core.results import Change, Comparison, Finding, Result

ROOT = Path(__file__).parents[2]
ASCENDC = ROOT / "tests/backends/ascendc"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 700}
MORE_SIZES = """
  - {name: sizes, matrix: {dtype: [fp16, bf16], shape: [[24, 135], [8, 64]]},
     inputs: {x: {}, y: {}}, params: {alpha: 1}}
"""
ATK_PLUGIN = """
import harness
harness.golden("twice", op="aclnnTwice")(lambda x: 2 * x)
harness.kernel("aclnnTwice", "tensor x, out y")(lambda x: x + x + 3)
"""
ATK_CASES = """[{"id": 17, "name": "twice", "aclnn_name": "Twice", "api_type": "twice",
"standard": {"acc": "single_bm"}, "inputs": [{"name": "x", "type": "tensor", "required": true,
"dtype": "fp32", "shape": [3, 50], "range_values": [-5, 5]}]}]"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request):
    names = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}[request.param]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip(f"{request.param} is not on PATH")
    with sync_playwright() as playwright:
        stock = {"channel": "moz-firefox"} if request.param == "firefox" else {}
        browser = getattr(playwright, request.param).launch(executable_path=program, **stock)
        tab = browser.new_page()
        tab.engine, tab.complaints = request.param, []
        tab.on("pageerror", lambda error: tab.complaints.append(str(error)))
        tab.on("console", lambda message: message.type == "error" and tab.complaints.append(message.text))
        yield tab
        browser.close()


@pytest.fixture
def visit(tab):
    """visit(folder, address) opens a report afresh. A script error or a breach of its policy fails the test."""

    def visit(folder, address="", size=DESKTOP):
        tab.goto("about:blank")
        if tab.viewport_size != size:
            tab.set_viewport_size(size)
        tab.goto(f"{(folder / 'report.html').as_uri()}#{address}")
        return tab

    tab.complaints.clear()
    yield visit
    assert tab.complaints == []


def run_in(folder, files, out="out", **options):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    harness.run(folder, **{"backend": "emu", "jobs": 1, "out": folder / out, "diagnose_seconds": 100, **options})
    return folder / out


def texts(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map((each) => each.textContent)")


def text(page, selector="#view"):
    return " ".join(texts(page, selector))


def focus(page):
    return page.evaluate("document.activeElement.id || document.activeElement.dataset.key")


def is_in_sight(page, selector):
    check = """(element) => {
        const box = element.getBoundingClientRect();
        return box.top >= 0 && box.bottom <= innerHeight && box.width > 0;
    }"""
    return page.eval_on_selector(selector, check)


@pytest.fixture(scope="module")
def emulated(tmp_path_factory):
    """The example of docs/debugging.md, with more sizes, beside the Scale suite."""
    manual = (ROOT / "docs/debugging.md").read_text()
    plugin, cases = (re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("python", "yaml"))
    files = {
        "executor_axpy.py": plugin,
        "axpy.yaml": cases + MORE_SIZES,
        "s.yaml": (ROOT / "cases/scale.yaml").read_text(),
    }
    return run_in(tmp_path_factory.mktemp("emulated"), files)


@pytest.fixture(scope="module")
def stood_in(tmp_path_factory):
    names = ("PlusScaled", "PlusScaled", "Plus", "PlusHalfUnwritten", "PlusStrayRead")
    cases = [f"{{name: c{number}, op: aclnn{name}}}" for number, name in enumerate(names)]
    text = f"defaults: {{shape: [4, 40], inputs: {{x: {{}}, y: {{}}}}}}\ncases: [{', '.join(cases)}]"
    with pytest.MonkeyPatch.context() as monkeypatch:
        standin.use(monkeypatch)
        return run_in(tmp_path_factory.mktemp("cann"), {"a.yaml": text}, backend="cann", plugins=[standin.PLUGIN])


@pytest.fixture(scope="module")
def atk(tmp_path_factory):
    return run_in(tmp_path_factory.mktemp("atk"), {"executor_twice.py": ATK_PLUGIN, "atk_twice.json": ATK_CASES})


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    golden = "import harness\nharness.golden('twice', op='aclnnPlanted')(lambda x, scene, wrong: x + x)"
    cases = """op: aclnnPlanted
cases: [{name: c, inputs: {x: {shape: [128]}}, params: {wrong: true},
         matrix: {params.scene: [UseAfterFree, MakesNan]}}]"""
    files = {"function_twice.py": golden, "a.yaml": cases}
    return run_in(tmp_path_factory.mktemp("planted"), files, backend="ascendc", sources=[ASCENDC / "planted"])


@pytest.fixture(scope="module")
def covered(tmp_path_factory):
    golden = "import harness\nharness.golden('twice', op='aclnnProbe')(lambda x, how='': x + x)"
    files = {"function_twice.py": golden, "a.yaml": "cases: [{name: c, op: aclnnProbe, inputs: {x: {shape: [16]}}}]"}
    options = {"backend": "ascendc", "sources": [ASCENDC / "project"], "min_coverage": 100}
    return run_in(tmp_path_factory.mktemp("covered"), files, **options)


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    """A baseline with 25 failures, and runs against it."""
    folder, known = tmp_path_factory.mktemp("gated"), {f"known{number}": "wrong" for number in range(25)}
    before = {"executor_test.py": PLUGIN, "a.yaml": suite(**known, new="right", grew="close", gone="right", ok="right")}
    options = {"diagnose_seconds": 0, "baseline": run_in(folder, before, "base", diagnose_seconds=0)}
    run_in(folder, {}, "same", **options)
    run_in(folder, {}, "goldens", golden_only=True)
    run_in(folder, {"a.yaml": suite(**known, new="wrong", grew="less_close", ok="right")}, "worse", **options)
    run_in(folder, {}, "grew", keyword="grew", **options)
    return folder


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    cases = [
        Result(f"a.yaml::{n}", "a.yaml", f"op{n % 616:03}", "passed", dtype="fp16", outputs=outputs)
        for n in range(2_999)
        for outputs in [(Comparison("out", True, "strict", limit_used=0.9),) * (n == 500)]
    ]
    output = Comparison(HOSTILE, False, HOSTILE, limit_used=float("inf"), max_abs_error=float("nan"))
    words = dict.fromkeys(("op", "reason", "standard", "dtype", "detail", "rerun"), HOSTILE)
    findings = (Finding(HOSTILE, HOSTILE, location=HOSTILE, source=HOSTILE),)
    odd = Result(f"{HOSTILE}\0\x1b\u202e\udc80", "", status="failed", outputs=(output,), findings=findings, **words)
    folder = tmp_path_factory.mktemp("large")
    page = written(folder, [*cases, odd], backend=HOSTILE, changes=[Change(odd.id, "new_failure", HOSTILE)])
    assert len(page) < 250 * len(cases)
    return folder


def test_the_page_opens_on_the_cause_and_its_picture(visit, emulated):
    page = visit(emulated)
    assert texts(page, ".group .title") == ["wrong values in out (row_alignment)"]
    assert "row_alignment all 336 wrong elements are in the last 14 of their row" in text(page, ".cause")
    assert texts(page, ".ticks.left span") == ["0", "32", "64", "96", "125"]
    assert texts(page, ".ticks.top span") == ["[0, 0, 0]", "[1, 2, 0]", "[2, 4, 0]", "[3, 5, 0]"]
    indexes = texts(page, ".worst td:first-child")
    assert len(indexes) == len(texts(page, ".mark")) == 5
    assert all(int(index.strip("]").split()[-1]) >= 112 for index in indexes)
    assert "Worst means" in text(page, ".pictures")
    assert "Emulated backend: emu" in text(page, "#backend")


def test_another_case_of_the_group_has_a_debug_command_that_works(visit, emulated, cli):
    page = visit(emulated)
    page.click("text=3 cases >> nth=-1")
    page.click("text=sizes[bf16,24x135]")
    assert "Diagnosis of the smallest case like this" in text(page, ".cause")
    _, debug = texts(page, ".command pre")
    assert "are in the last 7 of their row" in cli(*shlex.split(debug)[1:]).out


def test_a_case_has_an_address_that_survives_a_reload(visit, emulated):
    page = visit(emulated, "view=cases", PHONE)
    link = page.locator(".list a.code").nth(70)
    name = link.text_content()
    link.click()
    address = page.evaluate("location.hash")[1:]
    for again in (page.reload, lambda: visit(emulated, address, PHONE)):
        again()
        assert (text(page, "h2"), is_in_sight(page, "h2")) == (name, True)
    assert "No such case" in text(visit(emulated, "case=nothing"))


def test_filters_find_every_case_and_back_undoes_each(visit, emulated):
    cases = harness.load_report(emulated).cases
    page = visit(emulated)
    page.keyboard.press("Tab")
    assert focus(page) == "q"
    page.keyboard.type("aclnnScale")
    scale = [case for case in cases if case.op == "aclnnScale"]
    assert texts(page, ".list a.code") == [case.id for case in scale]
    page.select_option("[data-key=dtype]", "bf16")
    assert len(texts(page, ".list a.code")) == sum(case.dtype == "bf16" for case in scale)
    page.evaluate("history.back()")
    expect(page.locator(".list a.code")).to_have_count(len(scale))
    page.evaluate("history.back()")
    expect(page.locator(".cause")).to_be_visible()
    assert page.input_value("#q") == ""
    page.fill("#q", "BF16")
    assert {case.id for case in cases if case.dtype == "bf16"} <= set(texts(page, ".list a.code"))
    page.click("text=Clear filters")
    assert (len(texts(page, ".list a.code")), page.input_value("#q")) == (len(cases), "")


@pytest.mark.parametrize(
    ("run", "op"),
    [("emulated", "RowAxpy"), ("stood_in", "PlusHalfUnwritten"), ("atk", "Twice"), ("planted", "Planted")],
)
def test_on_a_phone_every_view_fits_and_the_first_screen_names_the_operator(visit, request, run, op):
    page = visit(request.getfixturevalue(run), size=PHONE)
    assert (op in texts(page, ".group")[0], is_in_sight(page, ".group")) == (True, True)
    overflowing = """[...document.querySelectorAll("body, body *")].filter((each) =>
        each.scrollWidth > innerWidth && !each.closest("pre")).map((each) => each.tagName + each.className)"""
    for selector in (".group >> nth=-1", "#tabs >> text=Cases", "#tabs >> text=Operators"):
        assert page.evaluate(overflowing) == []
        page.click(selector)
    assert page.evaluate(overflowing) == []


def test_non_finite_and_unwritten_outputs_read_so_and_sort_first(visit, stood_in):
    for address in ("view=cases", "sort=abs"):
        page = visit(stood_in, address)
        assert texts(page, "td.op")[:3] == ["aclnnPlusHalfUnwritten", "aclnnPlusStrayRead", "aclnnPlusScaled"]
        assert texts(page, "[data-title='max abs']")[:2] == ["non-finite"] * 2
    assert text(page, "#backend") == "backend: cann"


def test_an_atk_case_is_diagnosed_too(visit, atk):
    page = visit(atk, "case=atk_twice.json::17")
    assert (texts(page, ".cause .badge"), "under single_bm" in text(page, ".output")) == (["offset"], True)


def test_a_kernel_s_fault_shows_its_line_its_calls_and_the_other_place(visit, planted):
    page = visit(planted)
    assert "Sqrt first makes the NaN" in text(page, ".trail")
    page.click(".group >> text=planted.cpp:")
    (finding,) = (
        f for case in harness.load_report(planted).cases for f in case.findings if f.location and not f.warning
    )
    places = [finding.location, *finding.calls, *(place.location for place in finding.related)]
    assert texts(page, ".place .code") == places
    source = (ASCENDC / "planted/op_kernel/planted.cpp").read_text().split("\n")
    assert [line.strip() for line in texts(page, ".blamed")] == [
        source[int(p.split(":")[-1]) - 1].strip() for p in places
    ]


def test_coverage_leads_to_the_missed_lines(visit, covered):
    page = visit(covered, size=PHONE)
    assert "below --min-coverage 100" in text(page, "#why")
    assert "missed: 2" in texts(page, ".badge.failed")
    page.click("text=op_kernel/probe.cpp")
    assert ("is for another key" in text(page, ".missed"), "stores" in text(page, ".reached")) == (True, True)
    page.click(".chips a >> nth=-1")
    assert is_in_sight(page, ".missed.chosen")


def test_a_new_failure_among_known_ones_is_open_and_pictured(visit, gated):
    page = visit(gated / "worse")
    assert (text(page, "h2"), len(texts(page, "canvas"))) == ("a.yaml::new", 1)
    assert texts(page, ".group .badge") == ["failed", "known"]
    assert f"against the baseline {gated / 'base'}: 1 new failure, 1 case is gone" in text(page, "#why")


def test_a_case_whose_error_grew_or_that_is_gone_is_marked_with_the_old_value(visit, gated):
    old = {case.id: case.outputs[0].max_abs_error for case in harness.load_report(gated / "base").cases}
    grew = texts(visit(gated / "worse", "q=::grew"), ".list tbody tr")[0]
    assert "error grew" in grew
    assert float(re.search("baseline: passed, max abs ([^,]+)", grew)[1]) == pytest.approx(
        old["a.yaml::grew"], rel=0.05
    )
    page = visit(gated / "worse", "q=::gone")
    page.click(".list a.code")
    assert (texts(page, ".badge")[0], "baseline: passed, max abs 0" in text(page)) == ("gone", True)


@pytest.mark.parametrize(
    ("out", "headline", "why", "view"),
    [
        ("goldens", "Goldens OK 29 goldens ran", "compares nothing", "Operators"),
        ("same", "Passed 4 passed, 25 failed", "which has the same 25 failures", "a.yaml::known0"),
        ("grew", "Failed 1 passed", "1 case's error grew", "Against the baseline"),
    ],
)
def test_the_headline_says_why(visit, gated, out, headline, why, view):
    page = visit(gated / out)
    assert (text(page, "h1"), why in text(page, "#why"), view in text(page, "h2")) == (headline, True, True)


def test_sorting_and_paging_keep_the_focus(visit, large):
    page = visit(large, "view=cases")
    page.focus("[data-key='sort used']")
    page.keyboard.press("Enter")
    assert (focus(page), texts(page, ".list a.code")[1]) == ("sort used", "a.yaml::500")
    page.keyboard.press("Enter")
    assert (focus(page), texts(page, ".list a.code")[0]) == ("sort used", "a.yaml::500")
    page.click("[data-key='bottom Next']")
    assert (texts(page, ".position"), is_in_sight(page, ".position")) == (["101–200 of 3,000"] * 2, True)
    page.keyboard.press("/")
    page.keyboard.type("::299")
    assert (focus(page), text(page, ".position")) == ("q", "1–10 of 10")


def test_operators_are_sorted_with_failures_first(visit, large):
    page = visit(large, "view=operators")
    assert texts(page, ".list strong")[:3] == [HOSTILE, "op000", "op001"]
    page.click("[data-key='sort used']")
    assert texts(page, ".list strong")[1] == "op500"
    page.click(".list .chips a >> nth=1")
    assert text(page, ".position") == "1–5 of 5"


def test_text_stays_text(visit, large):
    page = visit(large)
    page.click(".group")
    assert page.evaluate("document.querySelector('h2').textContent.slice(0, -1)") == HOSTILE + r"\x00\x1b\u202e"
    assert texts(page, "pre") == [HOSTILE] * 4
    for name in ("Baseline", "Operators", "Cases", "Failures"):
        page.click(f"#tabs >> text={name}")
        assert page.evaluate("document.querySelectorAll('img, script').length") == 2


def test_selecting_an_id_leaves_the_view_as_it_is(visit, emulated):
    for address, selector in (("view=cases", ".list a.code"), ("", "h2 .code")):
        page = visit(emulated, address)
        box = page.locator(selector).first.bounding_box()
        page.mouse.move(box["x"] + 1, box["y"] + 8)
        page.mouse.down()
        page.mouse.move(box["x"] + 70, box["y"] + 8, steps=3)
        page.mouse.up()
        assert page.evaluate("[String(getSelection()).slice(0, 4), location.hash.slice(1)]") == ["axpy", address]


def test_the_copy_button_answers_and_resets(visit, emulated):
    button = visit(emulated).locator("[data-key='copy rerun']")
    button.evaluate(
        "(e) => new MutationObserver(() => (window.said ??= []).push(e.textContent)).observe(e, {childList: true})"
    )
    button.click()
    button.page.wait_for_function("() => window.said?.length === 2")
    assert button.page.evaluate("said") in (["Copied", "Copy"], ["Selected", "Copy"])


def test_the_heat_map_follows_dark_mode(visit, emulated, tab):
    if tab.engine == "firefox":
        pytest.skip("Firefox cannot be told to change its colour scheme")
    page = visit(emulated)
    red_of_exact = "document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0]"
    assert page.evaluate(red_of_exact) > 200
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"() => {red_of_exact} < 60")
    page.emulate_media(color_scheme="light")
