// The photo finish: the latest race on a line of milliseconds, counted from the earliest hit.

import { h, last, paint } from "./dom.js";
import { look, name, seated } from "./players.js";

const MOST_STEPS = 4;

/** Round marks, 1, 2 or 5 apart at any scale, that span 0 and every margin. */
function marks(margins) {
  const low = Math.min(0, ...margins);
  const high = Math.max(...margins) || (margins.length > 1 ? 0.04 : 40);
  const least = (high - low) / MOST_STEPS;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((digit) => digit * unit >= least) || 10);
  const all = [];
  for (let index = Math.floor(low / step); index <= Math.ceil(high / step); index++)
    all.push(Number((index * step).toPrecision(6)));
  return all;
}

function lane(finish, player, won, along) {
  // With real cards there is no reaction to time.
  const times = [finish.reaction_ms, finish.handicap_ms].filter(Boolean).map(Math.round);
  return h(
    "li.lane",
    { ...look(player), "data-ghost": finish.ghost },
    name(player),
    h("small", { title: "Reaction, and any handicap" }, times.length > 0 && `${times.join(" + ")} ms`),
    h("b.margin", won ? "Wins" : finish.margin),
    h(".track", h(".dot", { "--along": along(finish.margin_ms) })),
  );
}

/** The latest race, until its game has been cleared away. */
export const currentRace = (state) => (state.scene && state.scene.has_race ? state.race : null);

export function paintFinish(node, race) {
  paint(node, race, () => {
    if (!race) return h("p.empty", "Each race shows here, to the millisecond.");
    const players = seated(race.players);
    const scale = marks(race.finishes.map((finish) => finish.margin_ms));
    const along = (ms) => (ms - scale[0]) / (last(scale) - scale[0]);
    return [
      h(
        "ol.lanes",
        race.finishes.map((finish, rank) => lane(finish, players[finish.seat - 1], rank === 0, along)),
      ),
      h(
        ".axis",
        scale.map((ms) => h("span", { "--along": along(ms) }, ms === last(scale) ? `${ms} ms` : ms)),
      ),
      race.note !== "" && h("p.note", race.note),
    ];
  });
}
