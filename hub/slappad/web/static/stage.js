// The scene in colour. A game is drawn by its own module, or failing that from the panel's frame.

import { h, paint, plural, times } from "./dom.js";
import { drawFrame, oled } from "./oled.js";
import { look, name, seated, why } from "./players.js";
import { scoreTable } from "./scores.js";

// The stage is at least this many ems wide and high, whatever its size in pixels. Every drawing has the wide layout.
const WIDE = { wide: [48, 30] };
const WORDS_LAYOUTS = { square: [38, 35] };
// Two sizes of text, in ems, that never shrink below so many pixels.
const TEXT_SIZES = { "--small": [1.15, 12], "--medium": [1.45, 13] };
const MOST_COVER_CARDS = 5;
const RELOAD_MS = 3000;

// A longer menu shows only those around the one that is chosen.
const MOST_OPTIONS = 6;

const prompt = (text) => text !== "" && h("p.prompt", text);

/** A page at a time, so that the options stay put while the choice moves. */
function options({ options, index }) {
  const first = index - (index % MOST_OPTIONS);
  return options
    .slice(first, first + MOST_OPTIONS)
    .map((option, at) => h("li", { "aria-current": first + at === index && "true" }, h("bdi", option.label)));
}

function joiner(player, { joined, called, places }) {
  const pad = places[player.seat - 1];
  const [isIn, isCalled] = [joined, called].map((seats) => seats.includes(player.seat));
  const where = pad && pad !== player.name && [isCalled ? "Go to " : "at ", h("bdi", pad)];
  return h(
    ".joiner",
    { ...look(player), "data-in": isIn, "data-called": isCalled },
    h(".token", h("i.shape")),
    name(player),
    h("small", isIn ? "Joined" : where),
  );
}

const BODIES = {
  blank: () => h("p.asleep", "Slap a pad to play"),
  title: (body, { drawings }) => [
    h(
      ".examples.fan",
      [...drawings]
        .filter(([game]) => game === (body.game || game))
        .flatMap(([, drawing]) => drawing.COVER.map((card) => drawing.card(card)))
        .slice(0, MOST_COVER_CARDS),
    ),
    h("h1", body.heading),
    prompt(body.prompt),
  ],
  join: (body, { players }) => [
    h("h1", body.heading),
    h(
      ".joiners",
      players.map((player) => joiner(player, body)),
    ),
    body.prompt !== "" && h("p", body.prompt),
    prompt(`Starting in ${body.seconds}`),
  ],
  menu: (body) => [
    h("h2", body.title),
    h("ul.options", options(body)),
    body.options.length > MOST_OPTIONS && h("small", `${body.index + 1} of ${body.options.length}`),
    h("p.detail", body.options[body.index].detail),
    prompt(`Slap to change${body.second_pad ? ", or choose with your other pad" : ""}\nChoosing in ${body.seconds}`),
  ],
  lesson: (body, { drawings }) => [
    h("h2", body.heading),
    drawings.has(body.game) &&
      body.cards.length > 0 &&
      h(
        ".examples",
        body.cards.map((card) => drawings.get(body.game).card(card)),
      ),
    h("p", body.text),
    h(
      ".pages",
      times(body.pages, (index) => h("i", { "aria-current": index + 1 === body.page && "step" })),
    ),
    body.seconds != null && prompt(`Dealing in ${body.seconds}, or when everyone has slapped`),
  ],
  prompt: (body) => [h("h2", body.heading), h("p.large", body.text), prompt(`${body.then} in ${body.seconds}`)],
  leaderboard: (body) => [h("h2", body.title), scoreTable(body.rows.slice(0, 6))],
  invite: (body, { scene }) => [
    h("h2", body.to_play ? "Join with your phone" : "Watch on your phone"),
    h("img.qr", { src: scene.qr, alt: "QR code" }),
    h("p", body.url),
  ],
  wifi: (body, { scene }) => [
    h("h2", "Join the Wi-Fi"),
    h("img.qr", { src: scene.qr, alt: "QR code for the Wi-Fi" }),
    h("p", h("bdi", body.name), " ", h("br"), "Password: ", h("bdi", body.password)),
  ],
  paused: (body) =>
    body.countdown == null
      ? [h("h1", body.reason), prompt(body.prompt), body.seconds != null && h("p", `The game ends in ${body.seconds}`)]
      : [h("h2", "Get ready"), h(".numeral", body.countdown)],
  gameover: (body, { players }) => [
    h("img.trophy", { src: "/static/trophy.svg", alt: "" }),
    h("h1.winner", name(players[body.winner - 1]), " wins!"),
    h("p", `with ${plural(body.counts[body.winner - 1], "card")}`),
    prompt(body.seconds == null ? body.prompt : `${body.prompt} (${body.seconds})`),
  ],
};

/**
 * What a game's module exports.
 * @typedef {object} Drawing
 * @property {(view: any, context: object) => Element} draw
 * @property {(name: string) => Element} card
 * @property {string[]} COVER
 * @property {Promise<unknown>} [READY]
 * @property {Record<string, number[]>} [LAYOUTS]
 * @property {boolean} [DRAWS_COLUMNS]
 * @property {boolean} [HAS_NO_CARDS]
 * @property {string} [PITCH]
 * @property {(view: any, seat: number) => string[] | null} [light]
 * @property {(choices: object) => boolean} [usesColumns]
 * @property {(seat: number, hello: object) => boolean} [isMirrored]
 */

/** @returns {Promise<Drawing>} */
async function loadDrawing(game) {
  const drawing = await import(`./games/${game}.js`);
  if (!drawing.draw) throw new Error(`${game}.js exports no draw()`);
  await drawing.READY;
  // A fault in its cards shows now, and not on the title that every game shares.
  for (const card of drawing.COVER) drawing.card(card);
  return drawing;
}

// A browser never retries a failed import, as when the network dropped while the page was loading.
const reloadSoon = () => setTimeout(() => location.reload(), RELOAD_MS);
const wasReloaded = () => performance.getEntriesByType("navigation").some((entry) => entry.toJSON().type === "reload");

/**
 * A drawing that leaves the explanations out gets the first along its foot.
 * @param {Drawing} drawing
 */
function drawGame(drawing, view, context) {
  const picture = drawing.draw(view, context);
  const [first] = view.explanations;
  const isExplained = !first || picture.querySelector(".whys");
  return [picture, !isExplained && h(".foot", h(".caption", why(first, context.players)))];
}

export class Stage {
  /** @type {Map<string, Drawing>} */
  drawings = new Map();
  _loaded = false;
  _before = null;
  _layouts = {};
  _box = { width: 0, height: 0 };

  /**
   * `pad(place, role)` gives an element that presses that pad, on a page that has it.
   * @param {HTMLElement} node
   * @param {(place: number, role: string) => Element | null} pad
   */
  constructor(node, pad = () => null) {
    this._node = node;
    this._pad = pad;
    new ResizeObserver(([{ contentRect }]) => {
      this._box = contentRect;
      this._fit();
    }).observe(node);
  }

  async load(games) {
    const modules = await Promise.all(games.map((game) => loadDrawing(game).catch(console.error)));
    this.drawings = new Map(games.flatMap((game, index) => (modules[index] ? [[game, modules[index]]] : [])));
    this._loaded = true;
    // A drawing that fails twice is taken to be broken, and the other games go on without it.
    if (this.drawings.size < games.length && !wasReloaded()) reloadSoon();
  }

  /**
   * Returns the message that it drew from, or nothing if it cannot draw yet.
   * @param {import("./link.js").State} state
   */
  show({ hello, scene, frame }) {
    const node = this._node;
    if (!this._loaded || !hello || !scene) {
      node.dataset.kind = "offline";
      return paint(node, null, () => h(".words", h("p.asleep", "Looking for the table…")));
    }
    const { kind, body } = scene;
    const players = seated(scene.players);
    const pad = (seat, role) => this._pad(players[seat - 1].place, role);
    const context = { scene, hello, players, pad, drawings: this.drawings, before: this._before };
    const game = kind === "game" && this.drawings.get(body.game);
    const data = [kind, body, scene.players];
    node.dataset.kind = kind;
    this._before = body;
    this._offer(game ? game.LAYOUTS : kind in BODIES ? WORDS_LAYOUTS : undefined);
    if (game) paint(node, data, () => drawGame(game, body, context));
    else if (kind in BODIES) paint(node, data, () => h(".words", BODIES[kind](body, context)));
    else if (!frame && hello.drawn.includes(body.game))
      paint(node, body.game, () => {
        reloadSoon();
        return h(".words", h("p", "This game’s drawing did not load. The browser’s console says why."));
      });
    else paint(node, frame, () => h(".words", drawFrame(oled(), frame)));
    return game || kind in BODIES ? scene : frame;
  }

  _offer(layouts) {
    if (layouts === this._layouts) return;
    this._layouts = layouts;
    this._fit();
  }

  /** Takes the layout whose proportions are nearest the stage's own, as large as will fit. */
  _fit() {
    if (!this._box.height) return;
    const { width, height } = this._box;
    const misfit = (size) => Math.abs(Math.log(width / height / (size[0] / size[1])));
    const layouts = Object.entries({ ...WIDE, ...this._layouts });
    const [layout, [across, down]] = layouts.sort((one, other) => misfit(one[1]) - misfit(other[1]))[0];
    const em = Math.min(width / across, height / down);
    this._node.dataset.layout = layout;
    this._node.style.fontSize = `${em}px`;
    for (const [size, [ems, least]] of Object.entries(TEXT_SIZES))
      this._node.style.setProperty(size, `${Math.max(ems * em, least)}px`);
  }
}
