"""The guides' commands, as a new user would type them, and that the two languages stay in step."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)).splitlines()


@pytest.mark.parametrize("page", ["docs/guide.md", "docs/guide.zh-CN.md"])
def test_the_guide_leads_from_a_faulty_line_to_a_green_gate(page, cli, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "guide"  # one place for both, so that they share their builds
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    monkeypatch.chdir(folder)
    (faulty,) = blocks(page, "cpp")
    commands = blocks(page, "sh")
    assert len(commands) <= 10
    for command in commands:
        program, *words = shlex.split(command, comments=True)
        if program != "harness":
            subprocess.run([program, *words], check=True)
            continue
        done = cli(*words)
        assert done.status == ("#" in command), done.out + done.err
        assert (faulty in done.out and "out_of_bounds_write" in done.out) == bool(done.status)
    assert done.report()["summary"]["passed"] == 15


@pytest.mark.parametrize("page", ["README", "docs/guide"])
def test_the_chinese_page_has_the_same_commands_figures_and_links(page):
    def facts(name):
        text = (ROOT / name).read_text("utf-8")
        links = {link.replace(".zh-CN", "") for link in re.findall(r"\]\((.*?)\)", text)}
        figures = {figure.replace(",", "") for figure in re.findall(r"\d[\d,.]*\d", text)}
        return [shlex.split(line, comments=True) for line in blocks(name, "sh")], links, figures

    assert facts(f"{page}.zh-CN.md") == facts(f"{page}.md")
