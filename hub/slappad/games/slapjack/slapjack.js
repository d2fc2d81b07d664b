// Slapjack in colour.

import { READY as CARDS_READY, card } from "/static/cards.js";
import { READY as PILE_READY, pileDrawing } from "/static/pile.js";

export { LAYOUTS, light } from "/static/pile.js";
export { card };
export const READY = Promise.all([CARDS_READY, PILE_READY]);
export const COVER = ["J"];
export const PITCH = "Take turns to flip, and be the first to slap each jack. The simplest of them all.";
export const draw = pileDrawing(card);
