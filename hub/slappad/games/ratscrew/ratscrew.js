// Egyptian Ratscrew in colour.

import { READY as CARDS_READY, card } from "/static/cards.js";
import { READY as PILE_READY, pileDrawing } from "/static/pile.js";

export { LAYOUTS, light } from "/static/pile.js";
export { card };
export const READY = Promise.all([CARDS_READY, PILE_READY]);
export const COVER = ["K", "5", "K"];
export const PITCH = "Egyptian Ratscrew. Slap the patterns that you choose. Face cards and aces win piles too.";
export const draw = pileDrawing(card);
