from itertools import count

import pytest

from tests.seating.party import NAMED


@pytest.fixture
def kiosk(slappad_table, tmp_path):
    """Makes kiosks whose guests have names, each with a folder of its own."""
    folders = (tmp_path / str(number) for number in count())

    def make(players=2, settings=NAMED, **options):
        return slappad_table(players=players, settings=settings, folder=next(folders), **options)

    return make
