// Slamwich in colour.

import { h, loadStyle, words } from "/static/dom.js";
import { READY as PILE_READY, pileDrawing } from "/static/pile.js";

export { LAYOUTS, light } from "/static/pile.js";

let sheet;

async function loadArt() {
  const art = await (await fetch(new URL("slamwich.svg", import.meta.url))).text();
  sheet = new DOMParser().parseFromString(art, "image/svg+xml");
}

export const READY = Promise.all([PILE_READY, loadArt(), loadStyle(new URL("slamwich.css", import.meta.url))]);
export const COVER = ["tomato", "thief", "muncher-2"];
export const PITCH = "Take turns to flip. Slap a pair, a pair with one card between, or a thief. Win every card.";

const CALLS = { honour: "Shout it as you slap", pad: "Tap your flip button, then slap", mic: "Shout it, and slap" };

export function card(id) {
  const picture = document.importNode(sheet.documentElement, false);
  picture.setAttribute("aria-hidden", "true");
  for (const part of ["bread", id]) {
    const copy = picture.appendChild(document.importNode(sheet.getElementById(part), true));
    copy.removeAttribute("id");
  }
  return h(".slice", { "data-card": id }, picture, h("b", words(id)));
}

export const draw = pileDrawing(card, {
  height: 1.08,
  wording: {
    "double-decker": "Double Decker!",
    thief: "Thief caught!",
    muncher: "The muncher eats!",
    due: "’s muncher is about to eat",
    muzzled: "’s munchers don’t eat while locked",
  },
  alert: ({ call, take }) => (call && !take ? ["“Stop Thief!”", CALLS[call]] : null),
});
