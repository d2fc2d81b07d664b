// The form that chooses a game, its players and its rules.

import { h, paint, words } from "../dom.js";
import { look, seated } from "../players.js";

const MOST_HANDICAP_MS = 2000;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const HANDICAP = "A handicap slows the player who has it: their slaps count that much later. Give it to the quickest.";
const HANDICAPS = {
  fixed: "Only the handicaps that you type.",
  auto: "Quicker people are slowed as you play, to match the slowest. With the slow pace, children get more help.",
};

const meaning = (key, text = "") => h("p.meaning", { id: `${key}-meaning`, "aria-live": "polite" }, text);

/** @param {(option: string) => unknown} text */
function chips(label, key, options, chosen, choose, text = words) {
  const chip = (option) =>
    h(
      "label.chip",
      h("input", {
        type: "radio",
        name: key,
        value: option,
        checked: option === chosen,
        onchange: () => choose(option),
      }),
      text(String(option)),
    );
  return h(
    `.choice.${key}`,
    { role: "radiogroup", "aria-label": label },
    h("span", label),
    h(".chips", options.map(chip)),
    key !== "game" && meaning(key),
  );
}

function cover({ title, blurb }, drawing) {
  return [
    drawing &&
      h(
        ".examples.fan",
        { "aria-hidden": "true" },
        drawing.COVER.map((card) => drawing.card(card)),
      ),
    h("div", h("strong", title), h("small", drawing?.PITCH ?? blurb)),
  ];
}

export class Lobby {
  /** The form no longer matches the game that a slap on the hub's pads would start. */
  edited = false;
  #form;
  #changed;
  /** The hub's `table` message, and the line-up as edited. Both come with the first `show`. */
  #table;
  #draft;

  constructor(form, start, changed) {
    this.#form = form;
    this.#changed = changed;
    form.onsubmit = (event) => {
      event.preventDefault();
      const { choices, dealer } = this.#game;
      const rules = Object.entries(this.#draft.rules).filter(([key]) => key in choices);
      start({ ...this.#draft, rules: Object.fromEntries(rules), dealer: dealer ? this.#draft.dealer : null });
    };
    // Unless a field has the focus, the arrow keys change the game.
    addEventListener("keydown", (event) => {
      const step = ARROWS[event.code];
      if (form.hidden || !step || event.altKey || event.metaKey || event.target !== document.body) return;
      event.preventDefault();
      const games = [...form.querySelectorAll('[name="game"]')];
      const next = games.at((games.findIndex((game) => game.checked) + step) % games.length);
      next.focus();
      next.click();
    });
  }

  /** The game, and each of its choices. */
  get choices() {
    const { game, rules } = this.#draft;
    const { choices } = this.#game;
    const preset = rules.preset ?? choices.preset?.value;
    const values = Object.entries(choices).map(([key, { value, by_preset }]) => [
      key,
      rules[key] ?? by_preset[preset] ?? value,
    ]);
    return { game, ...Object.fromEntries(values) };
  }

  /** As a scene would list them. */
  get players() {
    return this.#draft.seats.map((seat, index) => ({
      name: seat.name ?? this.#usualName(index),
      place: seat.bot ? null : this.#place(index),
      bot: seat.bot,
      handicap_ms: seat.handicap_ms ?? this.#usualHandicap(index),
    }));
  }

  show(table, drawings) {
    if (JSON.stringify(table) !== JSON.stringify(this.#table)) {
      this.#table = table;
      this.#draft = structuredClone(table.lineup);
      this.edited = false;
    }
    const { game, seats } = this.#draft;
    const focused = this.#form.querySelector(":focus")?.name;
    paint(this.#form, [table, drawings.size, game, seats.length], () => this.#build(drawings));
    this.#refresh();
    if (focused && !this.#form.querySelector(":focus")) {
      const again = this.#form.querySelector(`[name="${focused}"]:enabled:not([type="radio"]:not(:checked))`);
      (again ?? this.#form.querySelector(".lineup button:enabled"))?.focus();
    }
  }

  get #game() {
    return this.#table.games[this.#draft.game];
  }

  #place(index) {
    return this.#draft.seats[index].place ?? index + 1;
  }

  #usualName(index) {
    const { seats } = this.#draft;
    if (!seats[index].bot) return this.#table.places[this.#place(index) - 1].name;
    const nameless = seats.filter((seat, at) => seat.bot && (!seat.name || at === index));
    return nameless.length > 1 ? `Bot ${nameless.indexOf(seats[index]) + 1}` : "Bot";
  }

  #usualHandicap(index) {
    return this.#draft.seats[index].bot ? 0 : this.#table.places[this.#place(index) - 1].handicap_ms;
  }

  /** What follows from the draft. The form is not rebuilt for it, as someone may be typing. */
  #refresh() {
    const [draft, fields, players] = [this.#draft, this.#form.elements, seated(this.players)];
    const explain = (key, text = "") => {
      const node = this.#form.querySelector(`#${key}-meaning`);
      paint(node, text, () => text);
    };
    players.forEach((player, index) => {
      const { "--colour": colour, "data-shape": shape } = look(player);
      const row = fields[`name${player.seat}`].parentElement;
      row.style.setProperty("--colour", colour);
      row.dataset.shape = shape;
      fields[`name${player.seat}`].placeholder = this.#usualName(index);
      fields[`handicap_ms${player.seat}`].placeholder = this.#usualHandicap(index);
      fields[`bot${player.seat}`].value = player.bot ?? "";
    });
    for (const [key, { meanings }] of Object.entries(this.#game.choices)) {
      fields[key].value = this.choices[key];
      explain(key, meanings[this.choices[key]]);
    }
    explain("handicaps", HANDICAPS[draft.handicaps ?? this.#table.handicaps]);
    if (!this.#game.dealer) return;
    const dealer = draft.dealer ?? players.length;
    const option = ({ seat, name }) => h("option", { value: seat }, `${seat}. ${name}`);
    paint(fields.dealer, players, () => players.map(option));
    fields.dealer.value = dealer;
    explain("dealer", `${players[dealer % players.length].name} goes first. The deal moves on at each rematch.`);
  }

  /** A listener that makes a change to the draft. */
  #edit(change) {
    return (value) => {
      change(value);
      if (this.#draft.dealer > this.#draft.seats.length) this.#draft.dealer = null;
      this.edited = true;
      this.#changed();
    };
  }

  #addSeat() {
    this.#draft.seats.push({ name: null, bot: "medium", handicap_ms: null });
  }

  #chooseGame(game) {
    const [fewest, most] = this.#table.games[game].seats;
    this.#draft.game = game;
    this.#draft.seats.splice(most);
    while (this.#draft.seats.length < fewest) this.#addSeat();
  }

  #seat(seat, index) {
    const hasPads = this.#place(index) <= this.#table.places.length;
    const field = (tag, key, label, attributes, change, ...children) =>
      h(
        tag,
        {
          ...attributes,
          name: `${key}${index + 1}`,
          "aria-label": `Seat ${index + 1} ${label}`,
          oninput: this.#edit(({ target }) => change(target.value.trim() || null)),
        },
        children,
      );
    const rename = (name) => {
      // Whoever types a name means to play. A bot can still be given the seat, name and all.
      if (name && !seat.name && hasPads) seat.bot = null;
      seat.name = name;
    };
    const option = (bot) => h("option", { value: bot }, bot ? `${words(bot)} bot` : "Person");
    const kinds = [...(hasPads ? [""] : []), ...this.#table.bots].map(option);
    const naming = { value: seat.name, maxlength: this.#table.longest_name, autocomplete: "off" };
    const slowing = { type: "number", min: 0, max: MOST_HANDICAP_MS, step: "any", value: seat.handicap_ms };
    return h(
      "li.seat",
      h("i.shape"),
      field("input", "name", "name", naming, rename),
      field("select", "bot", "player", {}, (bot) => (seat.bot = bot), kinds),
      field("input", "handicap_ms", "handicap", slowing, (text) => (seat.handicap_ms = text && Number(text))),
    );
  }

  #lineup() {
    const draft = this.#draft;
    const [fewest, most] = this.#game.seats;
    const button = (name, label, disabled, change) =>
      h("button", { type: "button", name, disabled, onclick: this.#edit(change) }, label);
    const deal = this.#edit(({ target }) => (draft.dealer = Number(target.value)));
    return h(
      ".lineup",
      h(".seat.headings", h("span", "Name"), h("span", "Played by"), h("span", "Handicap (ms)")),
      h(
        "ol",
        draft.seats.map((seat, index) => this.#seat(seat, index)),
      ),
      fewest < most &&
        h(
          ".chips",
          button("add", "Add a player", draft.seats.length >= most, () => this.#addSeat()),
          button("remove", "Remove", draft.seats.length <= fewest, () => draft.seats.pop()),
        ),
      meaning("handicap", HANDICAP),
      this.#game.dealer &&
        h(
          ".choice",
          h("span", "Dealer"),
          h("select", { name: "dealer", "aria-label": "Dealer", oninput: deal }),
          meaning("dealer"),
        ),
    );
  }

  #build(drawings) {
    const [table, draft] = [this.#table, this.#draft];
    const rule = ([key, { options }]) =>
      chips(
        words(key),
        key,
        options,
        this.choices[key],
        this.#edit((option) => (draft.rules[key] = option)),
      );
    return [
      chips(
        "Game",
        "game",
        Object.keys(table.games),
        draft.game,
        this.#edit((game) => this.#chooseGame(game)),
        (game) => cover(table.games[game], drawings.get(game)),
      ),
      this.#lineup(),
      h(
        ".rules",
        Object.entries(this.#game.choices).map(rule),
        chips(
          "Handicaps",
          "handicaps",
          Object.keys(HANDICAPS),
          draft.handicaps ?? table.handicaps,
          this.#edit((option) => (draft.handicaps = option)),
        ),
      ),
      h(".go", h("button.primary", { type: "submit" }, "Play"), h("span", "or hit a pad")),
    ];
  }
}
