// Snap in colour. Without this file, the pages would show the panel's picture.

import { h, loadStyle } from "/static/dom.js";
import { READY as PILE_READY, pileDrawing } from "/static/pile.js";

export { LAYOUTS, light } from "/static/pile.js";
export const READY = Promise.all([PILE_READY, loadStyle(new URL("snap.css", import.meta.url))]);

export const COVER = ["circle", "triangle"];

export const card = (shape) => h(".snap-card", { "data-card": shape, role: "img", "aria-label": shape }, h("i"));

export const draw = pileDrawing(card, { height: 1.2 });
