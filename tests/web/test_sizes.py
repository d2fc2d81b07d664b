"""The fullest scenes fit every screen, and pass axe-core. One page is resized, as opening another is slow."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from slappad.table.scene import Paused, Scene, Title
from tests.web.browser import MISFITS, axe_faults, settle
from tests.web.crowded import GAMES, KIOSK, SCORES, SIX, SIZES
from tests.web.fake import FULL_TABLE, NETWORK_TV, FakeHub

LOBBY = Scene(Title("Slamwich", "Slap to start"))
PAUSED = Scene(Paused("Paused", "Slap to go on"), SIX)
#: Scenes by name, the sizes that they must fit, and those that axe-core sees at the last size.
PAGES = {
    "simulator": ({"lobby": LOBBY, "paused": PAUSED} | GAMES, SIZES, ("slamwich-6", "spit-miss", "lobby")),
    "kiosk": ({"join": KIOSK["join"], "spit": GAMES["spit"]}, [SIZES[-1], *SIZES[:2]], ("spit",)),
    "tv": (GAMES | KIOSK, [*SIZES[:2], (915, 412), (1920, 1080)], ("spit-verdict", "join", "names", "scores", "reply")),
}


@pytest.mark.parametrize("kind", PAGES)
def test_cards_and_pads_fit_and_can_be_read_and_hit(serve, visit, kind):
    scenes, sizes, audited = PAGES[kind]
    served = serve(FakeHub(FULL_TABLE + NETWORK_TV, **({"lineup": None} if kind == "kiosk" else {})))
    served.hub.scores = SCORES
    served.show(LOBBY)
    page = visit(served.url + "tv" * (kind == "tv"), reduced_motion="reduce")
    expect(page.locator('#stage[data-kind="title"], main #device')).to_be_attached()
    faults = {}
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        for name, scene in scenes.items():
            # A passing reply shows when the page has the scene.
            served.show(replace(scene, reply="Next"))
            page.wait_for_function("() => notice.textContent === 'Next'")
            served.show(scene)
            page.wait_for_function("() => notice.textContent !== 'Next'")
            settle(page)
            is_audited = name in audited and (width, height) == sizes[-1]
            faults[name, width, height] = page.evaluate(MISFITS) + (axe_faults(page) if is_audited else [])
    assert not (found := [f"{case}: {each}" for case, each in faults.items() if each]), "\n".join(found)

    page.evaluate("document.querySelector('.plate').style.cssText = 'position: fixed; left: 99vw'")
    assert any(fault.startswith("off screen") for fault in page.evaluate(MISFITS))
