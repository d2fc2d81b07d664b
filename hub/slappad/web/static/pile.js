// A pile game in colour, around the game's own cards. Nothing marks a pattern until its verdict is up.

import { clock, h, loadStyle, plural, times, words } from "./dom.js";
import { name, why } from "./players.js";

export const READY = loadStyle(new URL("pile.css", import.meta.url));
export const LAYOUTS = { square: [35, 30], tall: [32, 42] };

// By a take's pattern or claim; and what follows the name of a challenge's owner.
const WORDING = {
  muncher: "Challenge won!",
  "last-card": "No cards left to flip",
  due: " is about to take the pile",
  muzzled: "’s challenges don’t count while locked",
};

/** What a seat's nameplate shows, where the fields that every view has do not say it all. */
export function light({ take, slip, out, locked, ban_flips }, seat) {
  const ban = ban_flips[seat - 1];
  if (take && take.seat === seat) return ["win"];
  if (locked.includes(seat)) return ["lock", ban ? `Locked ${plural(ban, "flip")}` : "Locked"];
  if (slip && slip.seat === seat) return ["slip", slip.forgiven ? "Oops" : "Slip"];
  return out.includes(seat) ? ["off", "Out"] : null;
}

function explain(view, margins, who, wording) {
  const { take, slip, verdict } = view;
  if (take) {
    const { doubt = view.doubt, tie = null, finishes = [] } = verdict || {};
    const second = finishes.length > 1 && [" · ", who(finishes[1].seat), ` ${margins[1]}`.replace(/ /g, "\u00a0")];
    const race = doubt ? " · in doubt" : [tie && " in a tie", second];
    const headline = wording[take.pattern || take.claim] || `${words(take.pattern)}!`;
    return [headline, [who(take.seat), ` takes ${plural(take.cards, "card")}`, race]];
  }
  const owed = view.muncher_owner && [` owes ${plural(view.owed, "flip")} to `, who(view.muncher_owner)];
  const due = view.muncher_owner ? [who(view.muncher_owner), wording.due] : "";
  const turn = view.turn ? [who(view.turn), owed || " to flip"] : due;
  if (slip)
    return [
      turn,
      [
        who(slip.seat),
        ` slipped: ${slip.early ? "too soon" : slip.words.toLowerCase()}`,
        slip.ban_flips ? ", and is locked for mashing" : "",
        slip.forgiven ? ". Never mind, no card lost" : "",
      ],
    ];
  if (view.muzzled) return [turn, [who(view.muzzled), wording.muzzled]];
  return [turn, view.too_late ? [who(view.too_late), " was just too late"] : ""];
}

function slots(view, card, { hello, before }) {
  const { take } = view;
  const top = take ? take.top : view.top;
  const isAlone = !take && hello.cards === 1;
  const slot = (depth) => {
    const id = top[top.length - 1 - depth];
    const fresh = depth === 0 && !take && (!before || before.laid !== view.laid);
    // Each card leans the other way from the last, so that an equal one is seen to be new.
    const attributes = {
      "data-depth": depth,
      "data-matched": view.matched.includes(depth),
      "--lean": (view.laid - depth) % 2 ? 1 : -1,
    };
    const tag = !take && view.penalties.includes(depth) && h("b.slot-tag", "Penalty");
    return h(fresh && id ? ".slot.fresh" : ".slot", attributes, id ? card(id) : h(".vacant"), tag);
  };
  const buried = view.first ? [card(view.first), h("b.slot-tag", "First")] : h(".vacant");
  const first = view.needs_first && !take && !isAlone && h(".slot.first", buried);
  const older = view.depth - (first ? 0 : 1);
  return h(
    ".slots",
    {
      "data-taken": view.matched.length > 0,
      "data-alone": isAlone,
      "data-many": !isAlone && older > 2,
      "--older": older,
    },
    first,
    times(isAlone ? 1 : view.depth, slot).reverse(),
  );
}

/**
 * Makes a game's `draw`. A card is one em wide and `height` high. `alert` may give a headline and a line for a view.
 * @param {(name: string) => Element} card
 * @param {{height?: number, wording?: object, alert?: (view: any) => string[] | null}} options
 */
export function pileDrawing(card, { height = 1.3, wording = {}, alert = () => null } = {}) {
  return (view, context) => {
    const { scene, players } = context;
    const who = (seat) => name(players[seat - 1]);
    const [headline, detail] = alert(view) || explain(view, scene.margins, who, { ...WORDING, ...wording });
    // A free hit's answer gives way to a verdict.
    const answer = view.explanations.find(({ costly }) => costly || !view.take);
    return h(
      `.pile-game.${view.game}`,
      { "--taker": view.take && players[view.take.seat - 1].colour, "--height": height },
      !view.take && h(".corner", `Pile ${view.pile_size}`),
      view.seconds_left != null && h(".corner.right", view.seconds_left ? clock(view.seconds_left) : "Next take wins"),
      slots(view, card, context),
      h(".caption.whys", h("strong", headline), answer ? why(answer, players) : h("span", detail)),
    );
  };
}
