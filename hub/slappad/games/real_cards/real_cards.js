// Who was first, in colour, with everyone else's margin.

import { READY as CARDS_READY, card } from "/static/cards.js";
import { h, loadStyle } from "/static/dom.js";
import { name, why } from "/static/players.js";

export { card };
export const READY = Promise.all([CARDS_READY, loadStyle(new URL("real_cards.css", import.meta.url))]);
export const LAYOUTS = { square: [38, 35] };
export const COVER = ["A"];
export const HAS_NO_CARDS = true;
export const PITCH = "Play any slap game with your own deck, and slap a pad. The table says who was first.";

export const usesColumns = () => false;

function result({ verdict, races }, { players, scene }) {
  const [first, ...others] = verdict.finishes.map(({ seat }) => name(players[seat - 1]));
  const notes = [verdict.tie && "A tie, drawn by lot.", verdict.doubt && "In doubt: a slap may have gone unheard."];
  return [
    h("small", `Race ${races}`),
    h("h1.winner", first, " was first"),
    h(
      "ol.margins",
      others.map((who, index) => h("li", who, h("span", scene.margins[index + 1]))),
    ),
    (verdict.tie || verdict.doubt) && h("p.prompt", notes.filter(Boolean).join(" ")),
  ];
}

export function draw(view, context) {
  // Nothing is lost by a second slap, so a result is shown with no scolding.
  const whys = view.verdict ? [] : view.explanations.map((each) => why(each, context.players));
  return h(
    ".words.real-cards",
    view.verdict ? result(view, context) : [h("h1", "Real cards"), h("p", "Slap your pad, not the pile")],
    h("small.whys", whys.length ? whys : "To stop, hold a button for 3 s and let go, or knock four times"),
  );
}
