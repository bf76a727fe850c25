"""The manual against itself and against the source."""

import re

import pytest


@pytest.fixture(scope="module")
def pages(root) -> dict:
    return {path: path.read_text() for path in [*root.glob("*.md"), *root.glob("docs/**/*.md")]}


def anchors_of(page: str) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere(pages):
    for path, page in pages.items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
            target = (path.parent / name).resolve() if name else path
            assert target.exists(), f"{path.name} links to {name}"
            assert not anchor or anchor in anchors_of(pages[target]), f"{path.name}: #{anchor}"


def test_the_readme_links_to_every_page(root, pages):
    linked = {root / name for name in re.findall(r"\]\((docs/[^)#]+)", pages[root / "README.md"])}
    assert {path for path in pages if path.parent != root} <= linked


def test_the_listed_warnings_are_those_of_the_source(root, pages):
    source = "".join(path.read_text() for path in root.glob("src/**/*.c"))
    given = set(re.findall(r'lc_report_warn\([^",]+,\s*"(\w+)"', source))
    first_cells = re.findall(r"^\| (`.*?) \|", pages[root / "docs/warnings.md"], re.MULTILINE)
    assert set(re.findall(r"\w+", " ".join(first_cells))) == given


def test_the_changelogs_name_this_version(root, pages, locinet):
    version = locinet("--version").stdout.split()[1]
    assert re.findall(r"^## (\d.*)", pages[root / "CHANGELOG.md"], re.MULTILINE)[0] == version
    assert (root / "etc/debian/changelog").read_text().startswith(f"locinet ({version}) ")
