// What a guest should do next, from the hub's `you` message.

import { h, plural } from "../dom.js";
import { button, who } from "../party/page.js";
import { lookAt } from "../players.js";

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
export const ordinal = (number) => number + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];

export function stepOf(you) {
  if (you.claim) return "slap";
  if (you.called) return "called";
  if (you.place && !you.leaving) return "seated";
  if (you.finalist) return "final";
  return you.position ? "queue" : "choose";
}

/** By what the hub has `told`: its first words, the rest, and the steps at which it still matters. */
const NOTES = {
  missed: () => ["You missed your turn.", "The table called you, and went on without you.", ["choose", "queue"]],
  "no-slap": () => ["No slap came.", "Tap a place, then slap its pad.", ["choose"]],
  "gave-way": () => ["Good game!", "Your place has gone to the next guest.", ["choose"]],
  "final-off": () => ["The final is off.", "You can still play.", ["choose", "queue"]],
  removed: () => ["The host has taken you off the list.", "You can join again.", ["choose"]],
  renamed: (name) => ["The host has changed your name.", ["You are ", who(name), " now."], ["choose", "queue"]],
  merged: (name) => ["The host has merged two names.", ["Your games are ", who(name), "’s, on another phone."], [null]],
  freed: () => ["The host has freed your name", "for another phone.", [null]],
  hidden: () => ["The host has hidden your name.", "Choose another to play on.", [null]],
};

export function note(you, step) {
  const [news, more, steps] = NOTES[you.note?.told]?.(you.note.name) ?? [];
  return steps?.includes(step) ? [h("b", news), " ", more] : null;
}

const heading = (...words) => h("h1", { tabindex: -1, "data-key": "heading" }, words);
const lit = (style, place, ...parts) => h(`.card.lit${style}`, lookAt(place), h("i.shape"), parts);
const countdown = (style) => h(`.big${style}`, { id: "seconds", role: "timer", "aria-live": "off" });
const placeName = (you, place) => who(you.places[place - 1].name);

const NOT_FREE = { empty: "Not just now", playing: "Playing", held: "Just played" };

function placeButton({ name, guest, free, state }, place, ask) {
  const words = guest ? who(guest) : !free ? (NOT_FREE[state] ?? "Taken") : state === "held" ? "I won here" : "Free";
  return h(
    "button.place",
    { type: "button", disabled: !free, ...lookAt(place), "data-key": place, onclick: ask },
    h("b", h("i.shape"), " ", who(name)),
    " ",
    h("small", words),
  );
}

function choose(you, ask) {
  const missed = you.note?.told === "missed";
  const anyFree = you.places.some((place) => place.free && place.state === "empty");
  const join = button(anyFree && !missed ? "" : ".go", `Join the queue${missed ? " again" : ""}`, () =>
    ask({ action: "queue" }),
  );
  return [
    heading(anyFree ? "Pick your place" : you.leaving ? "You leave after this game" : "The table is full"),
    h(
      ".pair",
      you.places.map((place, index) => placeButton(place, index + 1, () => ask({ claim: index + 1 }))),
    ),
    (!anyFree || you.waiting > 0 || missed) && [
      join,
      h("p.hint", you.waiting ? `${plural(you.waiting, "guest")} waiting.` : "Nobody is waiting: you’d be next."),
    ],
  ];
}

function seatedWords(you) {
  const next = you.finalist ? "The final is next, and you’re in it." : "Eyes on the cards!";
  if (you.places[you.place - 1].playing) return `Game on. ${next}`;
  if (you.finalist) return "You’re in the final! Watch the table.";
  return you.booked ? "You’re in the next game. Watch the table." : "Slap your pad to play the next game.";
}

/** Each takes `you`, and a function that sends a request. */
export const STEPS = {
  choose,
  slap: (you, ask) => [
    lit(
      "",
      you.claim,
      heading("Slap the ", placeName(you, you.claim), " pad!"),
      countdown(".slap"),
      h("p", "The real one, on the table."),
    ),
    button(".quiet", you.called ? "Give up my turn" : "Cancel", () => ask({ action: you.called ? "leave" : "cancel" })),
  ],
  called: (you, ask) => [
    lit(
      ".loud",
      you.called,
      heading(you.finalist ? "You’re in the final!" : "You’re up!"),
      h("p", you.finalist ? "Slap the " : "Go to the ", placeName(you, you.called), " pad."),
      countdown(""),
      button(".go", "I’m here", () => ask({ claim: you.called })),
    ),
    button(".quiet", you.finalist ? "Drop out" : "Give up my turn", () => ask({ action: "leave" })),
  ],
  seated: (you, ask) => [
    lit("", you.place, heading("You’re on ", placeName(you, you.place)), h("p", seatedWords(you))),
    button(".quiet", "Leave the table", () => ask({ action: "leave" })),
  ],
  final: () =>
    h(".card", heading("You’re in the final!"), h("p", "Keep this page open: it will call you to your pad.")),
  queue: (you, ask) => [
    h(
      ".card",
      heading(you.position === 1 ? "You’re next" : "You’re in the queue"),
      h(".big", ordinal(you.position)),
      h("p", you.position > 1 && `${plural(you.position - 1, "guest")} ahead of you.`),
      h("p.hint", "Keep this page open, and it will call you. So will the table."),
    ),
    button(".quiet", "Leave the queue", () => ask({ action: "leave" })),
  ],
};
