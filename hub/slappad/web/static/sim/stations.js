// Each player's nameplate and light, with their pads below.

import { h, paint, words } from "../dom.js";
import { COLOURS, lookAt, plate, plateData } from "../players.js";
import { padAt } from "./hands.js";
import { keyLabel } from "./keys.js";

/** With its key on it. A game's drawing can lay one under or over a card. */
export function pad(place, role, label = "") {
  const attributes = { ...lookAt(place), "data-place": place, "data-role": role, role: "button" };
  return h(".pad", attributes, h("kbd", keyLabel(place, role)), label !== "" && h("span", words(label)));
}

function station({ place, roles, labels, mirrored, hasGamepad }) {
  const row = (prefix, build) =>
    h(
      `.pads.${prefix}s-row`,
      { "data-mirrored": mirrored },
      roles
        .filter((role) => role.startsWith(prefix))
        .map((role, index) => Object.assign(build(role, index), { tabIndex: 0 })),
    );
  return h(
    ".station",
    { "data-pads": roles.length },
    h(".nameplate"),
    hasGamepad && roles.length > 0 && h("small.gamepad", "Gamepad"),
    row("col", (role) => pad(place, role)),
    row("pad", (role, index) => pad(place, role, labels[index])),
  );
}

/** At a kiosk anyone may walk up, so every place keeps its pads, playing or not. */
function everyPlace(table, players) {
  const places = table.places.map(({ name }, index) => ({ name, place: index + 1, seat: 0, colour: COLOURS[index] }));
  return places.map((empty) => players.find(({ place }) => place === empty.place) ?? empty);
}

/**
 * @param {Element} node
 * @param {import("../link.js").State} state
 */
export function paintStations(node, { table, scene }, players, { labels, columns, gamepads, isMirrored }, drawings) {
  const everyone = table.lineup ? players : everyPlace(table, players);
  const isDealt = ["game", "paused"].includes(scene.kind);
  const stations = everyone.map(({ place, seat, name }) => {
    // Someone who is not in the game needs only the one pad, to book the next.
    const isSpare = isDealt && !seat;
    const isDrawn = (role) => (isSpare ? role === "pad1" : columns || role.startsWith("pad"));
    return {
      place,
      roles: (table.places[place - 1]?.pads ?? []).filter(isDrawn),
      labels: isSpare ? [name] : labels,
      mirrored: isMirrored(seat),
      isSpare,
      hasGamepad: gamepads.includes(place),
    };
  });
  const [spares, dealt] = [true, false].map((wanted) => stations.filter(({ isSpare }) => isSpare === wanted));
  paint(node, stations, () => [dealt.map(station), spares.length > 0 && h(".spares", spares.map(station))]);
  node.querySelectorAll(".nameplate").forEach((holder, index) => {
    const data = plateData(scene, everyone[stations.indexOf([...dealt, ...spares][index])], drawings);
    paint(holder, data, () => plate(data));
  });
}

export function showHeld(hands) {
  for (const pad of document.querySelectorAll(".pad")) pad.setAttribute("aria-pressed", hands.isDown(padAt(pad)));
}
