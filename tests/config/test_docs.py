"""Keeps the manual's settings in step with the models."""

import re
from itertools import combinations

import pytest

from slappad.config import LIMIT_BYTES, parse
from slappad.config.syntax import MOST_NESTING
from slappad.schema import LONGEST_NAME
from tests.config.settings_page import PAGE, page

BLOCKS = [
    block
    for path in sorted(PAGE.parent.glob("*.md"))
    for block in re.findall(r"```toml\n(.*?)```", path.read_text("utf-8"), re.DOTALL)
]


def test_the_list_of_settings_is_what_the_code_gives():
    assert PAGE.read_text("utf-8") == page(), "run: python -m tests.config.settings_page"


@pytest.mark.parametrize("count", [1, 2, len(BLOCKS)])
def test_the_blocks_work_alone_and_pasted_one_after_another(count, caplog):
    assert len(BLOCKS) > 3
    for blocks in combinations(BLOCKS, count):
        assert parse("".join(blocks)) != parse("") != parse("".join(reversed(blocks)))
    assert not caplog.messages


def test_the_limits_are_stated():
    for limit in (f"{LIMIT_BYTES // 1024} KiB", f"{LONGEST_NAME} characters", f"{MOST_NESTING} dots"):
        assert limit in page()
