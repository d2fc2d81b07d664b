// The 52 playing cards, for any game's drawing.

import { h, loadStyle } from "./dom.js";

export const READY = loadStyle(new URL("cards.css", import.meta.url));

// Only rank counts, so the hub deals no suits. Odd ranks are black and even ones red, which helps to find neighbours.
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

export function card(rank) {
  const red = RANKS.indexOf(rank) % 2 === 1;
  const suit = () => h("i", { "aria-hidden": "true" }, red ? "♥\ufe0e" : "♠\ufe0e");
  return h(".card", { "data-rank": rank, "data-red": red }, suit(), h("b", rank), suit());
}
