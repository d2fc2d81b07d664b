// Spit in colour, as seat 1 sees it. A pile's size is never given as a number: at the slam it is judged by eye.

import { READY as CARDS_READY, card } from "/static/cards.js";
import { h, loadStyle, times } from "/static/dom.js";
import { look, name, why } from "/static/players.js";

export { card };
export const READY = Promise.all([CARDS_READY, loadStyle(new URL("spit.css", import.meta.url))]);
export const LAYOUTS = { square: [35, 31], tall: [35, 44] };
export const COVER = ["7", "8"];
export const PITCH =
  "No turns: play cards one higher or lower than a pile, then slam the smaller pile. Lose every card.";

export const DRAWS_COLUMNS = true;
export const usesColumns = ({ controls }) => controls !== "piles";
/** Facing seat 1, a player's left is the screen's right. */
export const isMirrored = (seat, { seating }) => seat === 2 && seating === "face-to-face";

// How to play on a pile, and how to stack and fill.
const HOW = {
  piles: ["Hit Left or Right to play on that pile", "Pairs stack and gaps fill by themselves"],
  columns: ["Press a column to play its card", "If it fits no pile, it stacks on a pair or fills a gap"],
  select: ["Press a column, then where it goes", "Stack a pair, or fill a gap, to turn up cards"],
};

const WARNINGS = { "last-chance": "Last chance", lost: "No slam" };
const SLAM_NEWS = { "last-chance": "Miss again and you sit out the slam", lost: "Too many misses: sits out the slam" };
const NO_SLAM = {
  "both-out": "Both sit out the slam",
  "no-stock": "Stuck, with no stock. Fewer cards takes the smaller pile",
};

export function light({ locked, sides }, seat) {
  const { lock_seconds, waiting, slam } = sides[seat - 1];
  if (locked.includes(seat)) return ["lock", lock_seconds ? `Locked ${lock_seconds} s` : "Locked"];
  if (waiting) return ["off", "Wait"];
  return WARNINGS[slam] ? ["slip", WARNINGS[slam]] : null;
}

const isRacing = (view) => ["ready", "slam", "verdict"].includes(view.phase);
const back = () => h(".card.back");
/** Cards one on another, the last on top. No more than five peep out. */
const stack = (cards) =>
  cards.map((layer, index) =>
    h(".layer", { "--above": Math.min(5, cards.length - 1 - index), "--below": index }, layer),
  );

function column(side, { rank, face_up, face_down }, index, pad) {
  const hinted = side.hint && [side.hint[0], side.hint[2]].includes(index);
  const cards = [...times(face_down, back), ...times(face_up, () => card(rank))];
  return h(
    ".place.column",
    {
      "data-column": index,
      "data-selected": side.selected === index,
      "data-hint": hinted,
      "data-missed": side.missed === index,
    },
    pad,
    stack(cards),
    face_up > 1 && h("em", `×${face_up}`),
  );
}

function tableau(view, player, { hello, pad }) {
  const { seat } = player;
  const side = view.sides[seat - 1];
  const [, state] = light(view, seat) || [];
  const isHeld = view.locked.includes(seat) || side.waiting;
  return h(
    ".tableau",
    { ...look(player), "data-seat": seat, "data-mirrored": isMirrored(seat, hello), "data-locked": isHeld },
    h(".owner", name(player), state && h("b", state)),
    side.columns.map((cards, index) => column(side, cards, index, usesColumns(view) && pad(seat, `col${index + 1}`))),
    h(
      ".place.stock",
      side.stock > 0 && [stack(times(Math.ceil(side.stock / 6), back)), h("em", side.stock)],
      h("i.shape"),
    ),
  );
}

/** A pile is each player's pad for it. If two people play, each has the half on their own side. */
function pilePads(index, { hello, pad }) {
  const pads = [2, 1].map((seat) => {
    const own = pad(seat, `pad${(isMirrored(seat, hello) ? 1 - index : index) + 1}`);
    if (own) own.dataset.seat = seat;
    return own;
  });
  return h(".halves", pads);
}

function pile(view, index, context) {
  const { players, before } = context;
  const { rank, size, in_play } = view.piles[index];
  const taker = players[view.taken.indexOf(index)];
  const racing = isRacing(view);
  const fresh = !racing && !(before && before.piles && before.piles[index].size === size);
  const hinted = view.sides.some(({ hint }) => hint && hint[1] === index);
  const cards = racing
    ? times(size, (below) => (below === size - 1 && rank ? card(rank) : h(".card")))
    : rank
      ? [card(rank)]
      : [];
  return h(
    ".place.pile",
    { "data-pile": index, "data-empty": size === 0, "data-hint": hinted },
    h(fresh ? ".heap.fresh" : ".heap", stack(cards)),
    !in_play && size === 0 && h("small", "Empty table"),
    taker && name(taker),
    pilePads(index, context),
  );
}

function call(view, { players, scene }) {
  const who = (seat) => name(players[seat - 1]);
  const { verdict } = view;
  switch (view.phase) {
    case "countdown":
      return [h("strong.loud", view.countdown), h("span", view.new_round ? "One hand only!" : "Stuck: spit again")];
    case "ready":
      return [h("strong", "Wait…"), view.finisher && h("span", who(view.finisher), " has finished")];
    case "slam":
      return [h("strong.loud", "SLAM!"), h("span", "Left or Right: the smaller pile")];
    case "verdict":
      if (!verdict)
        return [h("span", view.doubt ? "In doubt: a slam may be lost" : NO_SLAM[view.ending] || "Nobody slammed")];
      if (view.ending === "unopposed")
        return [
          h("strong", who(verdict.finishes[0].seat)),
          h("span", "slams alone. ", who(3 - verdict.finishes[0].seat), " sits out"),
        ];
      return [
        h("strong", who(verdict.finishes[0].seat)),
        h("span", verdict.doubt ? "first, in doubt" : verdict.tie ? "wins the tie" : "slammed first"),
        verdict.finishes.length > 1 &&
          h("span", who(verdict.finishes[1].seat), ` ${scene.margins[1].replace(" ", "\u00a0")}`),
      ];
    default:
      return view.tie_winner && [h("span", "A tie, to ", who(view.tie_winner))];
  }
}

export function draw(view, context) {
  const { players } = context;
  const caption = call(view, context);
  // Each player's answers have a side of the piles to themselves.
  const answers = players.map((player) => {
    const answer = view.explanations.find(({ seat }) => seat === player.seat);
    const warning = view.phase !== "verdict" && SLAM_NEWS[view.sides[player.seat - 1].slam];
    const news = answer || (warning && { seat: player.seat, words: warning, costly: true });
    return news && h(".caption", why(news, players));
  });
  const how = (index) => view.round === 1 && !isRacing(view) && h(".how", HOW[view.controls][index]);
  const round = h(".round", `Round ${view.round}${view.round <= view.rounds ? ` of ${view.rounds}` : ""}`);
  return h(
    ".spit",
    { "data-phase": view.phase, "data-racing": isRacing(view) },
    tableau(view, players[1], context),
    h(
      ".middle.whys",
      h(".legend", answers[0] || [round, how(0)]),
      view.piles.map((_, index) => pile(view, index, context)),
      h(".call", caption && h(".caption", caption), answers[1] || (!caption && how(1))),
    ),
    tableau(view, players[0], context),
  );
}
