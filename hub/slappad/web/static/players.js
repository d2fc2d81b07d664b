// Each player's colour, shape, light and nameplate.

import { h } from "./dom.js";

// In the order of the default names: Red, Blue, Green, Yellow, Purple, Orange.
export const COLOURS = ["#ff6b63", "#5cb3ff", "#62d97b", "#ffdf4f", "#c997ff", "#ffa144"];
const SHAPES = ["circle", "square", "triangle", "star", "diamond", "cross"];

/** Adds `seat` and `colour`. People keep their place's colour; a bot has its seat's, or else a spare one. */
export function seated(players) {
  const free = new Set(COLOURS.filter((_, index) => !players.some((player) => player.place === index + 1)));
  const take = (colour) => (free.delete(colour) ? colour : null);
  const colours = players.map((player, index) => (player.place ? COLOURS[player.place - 1] : take(COLOURS[index])));
  return players.map((player, index) => ({ ...player, seat: index + 1, colour: colours[index] || take([...free][0]) }));
}

/** The attributes that give an element a player's colour, and the shape that goes with it. */
export const look = ({ colour }) => ({ "--colour": colour, "data-shape": SHAPES[COLOURS.indexOf(colour)] });
export const lookAt = (place) => look({ colour: COLOURS[place - 1] });

export function name(player) {
  return h("bdi.name", look(player), player.name);
}

/** Why a hit did nothing or cost something, from one of a view's `explanations`. */
export function why({ seat, words, costly }, players) {
  return h("span.why", { "data-costly": costly }, name(players[seat - 1]), h("span.colon", ": "), words);
}

/** What a seat's light does, and why. It follows turns and verdicts, never the cards. */
function light({ kind, body, booked }, { seat, place }, drawings) {
  if (kind === "gameover" && body.winner === seat) return ["win", "Winner!"];
  if (booked.includes(place) || (kind === "join" && body.joined.includes(seat))) return ["on", "Joined"];
  if (body.countdown != null) return ["countdown"];
  if (kind !== "game" || !seat) return [];
  if (body.verdict && body.verdict.finishes[0].seat === seat) return ["win"];
  const drawing = drawings.get(body.game);
  const own = drawing && drawing.light && drawing.light(body, seat);
  if (own) return own;
  if (body.locked.includes(seat)) return ["lock", "Locked"];
  return body.turn === seat ? ["turn"] : [];
}

export function plateData(scene, player, drawings) {
  const { counts = [], explanations = [], turn } = scene.body;
  const [state = "off", status = ""] = light(scene, player, drawings);
  const hasTurn = turn === player.seat && state !== "win";
  // The stage has no room to answer six players at once.
  const answer = state !== "win" && explanations.find(({ seat }) => seat === player.seat);
  const notes = [status || (answer && answer.tag), hasTurn && "Turn"].filter(Boolean);
  const drawing = drawings.get(scene.body.game);
  const count = drawing && drawing.HAS_NO_CARDS ? null : counts[player.seat - 1];
  // The card is here so that each new one starts the turn light's wait again.
  return { player, state, count, status: notes.join(" · "), card: hasTurn && scene.showing };
}

export function plate({ player, state, status, count }) {
  const notes = [
    player.gentle && "♥ helped",
    player.handicap_ms && `+${player.handicap_ms} ms`,
    player.rest_ms && `rests ${player.rest_ms / 1000} s`,
    player.bot && `${player.bot} bot`,
  ].filter(Boolean);
  return h(
    ".plate",
    { ...look(player), "data-seat": player.seat, "data-light": state, "data-out": status === "Out" },
    h(".light", h("i.shape")),
    h(".who", name(player), h("small", notes.join(" · "))),
    count != null && h(".count", { title: "Cards" }, count),
    status !== "" && h(".status", status),
  );
}
