"""The manual's links lead somewhere, and its reference has what the product has."""

import re
import subprocess
from dataclasses import fields

import pytest
from support.project import ROOT

from tideline.cli import main
from tideline.delivery.settings import Settings
from tideline.dumps.declaration import DEFAULTS, SQL_TYPES

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
OPTION = r"--[a-z][a-z-]+"


def text_of(*names):
    return "".join((ROOT / f"docs/{name}.md").read_text() for name in names)


def first_cells(text):
    return " ".join(re.findall(r"(?m)^\| (.+?) \|", text))


def anchors(path):
    prose = re.sub(r"(?s)```.*?```", "", path.read_text())
    headings = re.findall(r"(?m)^#+ (.+)", prose)
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


def leads_somewhere(link, source):
    name, _, anchor = link.partition("#")
    path = source.parent / name if name else source
    return path.exists() and (not anchor or anchor in anchors(path))


def help_of(capsys, *command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    return capsys.readouterr().out


def test_every_link_leads_to_a_file_and_a_heading():
    links = [
        (link, page)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)(.+?)\)", page.read_text())
    ]
    assert len(links) > 100
    assert [one for one in links if not leads_somewhere(*one)] == []


def test_every_page_that_the_code_names_exists():
    found = subprocess.check_output(
        ["git", "grep", "-ohE", r"docs/[a-z-]+\.md(#[a-z-]+)?"], cwd=ROOT, text=True
    ).split()
    assert [one for one in set(found) if not leads_somewhere(one, ROOT / "README.md")] == []


def test_the_links_of_the_last_release_still_work():
    links = ["dba.md#guards", "files.md#object-storage", "ip-feed.md#add-a-field", "sync.md#speed"]
    assert [one for one in links if not leads_somewhere(one, ROOT / "docs/sync.md")] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []


def test_the_reference_has_each_option_of_sync_once(capsys):
    options = re.findall(rf"\[({OPTION})", help_of(capsys, "sync"))
    documented = re.findall(OPTION, first_cells(text_of("sync", "formats")))
    assert sorted(documented) == sorted(options)


def test_the_reference_has_each_command_and_its_options(capsys):
    commands = re.findall(r"(?m)^    (\w+)", help_of(capsys))
    listed = first_cells(text_of("commands"))
    assert set(re.findall(r"`tideline (\w+)", listed)) == set(commands)
    for command in set(commands) - {"sync"}:
        usage = re.search(rf"`tideline {command}\b.*?`", listed)[0]
        shared = first_cells(text_of("formats")) if command == "add" else ""
        options = re.findall(rf"\[({OPTION})", help_of(capsys, command))
        assert set(re.findall(OPTION, usage + shared)) == set(options)


def test_the_reference_has_each_setting_of_a_delivery():
    listed = re.findall(r"`TIDELINE_(\w+)`", first_cells(text_of("commands")))
    assert [one.name for one in fields(Settings) if listed.count(one.name.upper()) != 1] == []


def test_the_reference_has_each_option_and_type_of_a_dump():
    listed = re.findall(r"`(\w+)`", first_cells(text_of("dumps")))
    assert {*DEFAULTS, *SQL_TYPES} - {"key", "fields"} - set(listed) == set()


def test_the_manual_names_each_public_macro():
    manual = text_of(*(page.stem for page in ROOT.glob("docs/*.md")))
    macros = [path.stem for path in ROOT.glob("macros/*.sql")]
    assert [name for name in macros if not re.search(rf"[`. ]{name}[`( ]", manual)] == []
