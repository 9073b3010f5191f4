"""The manual's relative links, anchors and pictures lead somewhere."""

import re

import tap
from cli import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("data/**/*.md")]


def read_prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def list_anchors(page):
    """The anchors that Git hosts give to a page's headings."""
    headings = re.findall(r"^#+ (.+)$", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def list_links():
    """Each relative link as its text for a message, the path that it leads to, and its anchor."""
    for page in PAGES:
        for link in re.findall(r"\]\(([^):\s]+)\)", read_prose(page)):
            path, _, anchor = link.partition("#")
            yield f"{page.relative_to(ROOT)}: {link}", (page.parent / path if path else page).resolve(), anchor


def test_links_lead_to_files():
    links = list(list_links())
    assert links
    broken = [link for link, target, _ in links if not target.exists()]
    assert not broken, broken


def test_anchors_lead_to_headings():
    broken = [
        link for link, target, anchor in list_links() if anchor and target.exists() and anchor not in list_anchors(target)
    ]
    assert not broken, broken


def test_every_picture_is_shown():
    shown = {target for _, target, _ in list_links()}
    unused = [path.name for path in ROOT.glob("docs/images/*") if path.resolve() not in shown]
    assert not unused, unused


tap.main()
