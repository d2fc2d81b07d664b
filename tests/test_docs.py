"""The manual stays in step with the product."""

import json
import re
from pathlib import Path

import pytest

from slappad.plugins import GAMES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("hardware/**/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def settings_on(page):
    """Each key's default, and its value in `party`, `slow` and `strict` where the page gives one."""
    lines = (ROOT / f"docs/{page}.md").read_text().partition("## Settings")[2].split("\n")
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-2]] for line in lines if line.startswith("| `")]
    return {key: {column: json.loads(cell) for column, cell in enumerate(cells) if cell} for key, *cells in rows}


@pytest.mark.parametrize("game", [name for name, kind in GAMES.items() if kind.HAS_STYLES])
def test_each_games_page_lists_its_settings_with_their_defaults(game):
    rules = GAMES[game].RULES
    if game in ("ratscrew", "slapjack"):
        # Their page gives only what differs from Slamwich's.
        both = settings_on("slamwich") | settings_on("ratscrew")
        listed = {key: values for key, values in both.items() if key in rules.model_fields}
    else:
        listed = settings_on(game)
    for column, values in enumerate((rules().model_dump(mode="json"), rules.PARTY, rules.SLOW, rules.STRICT)):
        assert {key: cells[column] for key, cells in listed.items() if column in cells} == values
