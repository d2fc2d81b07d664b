// The form that chooses a game, its players and its rules.

import { h, paint, words } from "../dom.js";
import { look, seated } from "../players.js";

const MOST_HANDICAP_MS = 2000;
const USUAL = { label: "Usual", detail: "As in the settings.", rules: {} };
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const HANDICAP = "A handicap slows the player who has it: their slaps count that much later. Give it to the quickest.";
const GAMEPADS = ". To join with a gamepad or a Buzz! handset, press its button.";
const HANDICAPS = {
  fixed: "Only the handicaps that you type.",
  auto: "Quicker people are slowed as you play, to match the slowest. With the slow pace, children get more help.",
};

const meaning = (key, text = "") => h("p.meaning", { id: `${key}-meaning`, "aria-live": "polite" }, text);

/**
 * With a list for `chosen`, any number can be ticked.
 * @param {(option: string) => unknown} text
 */
function chips(label, key, options, chosen, choose, text = words) {
  const isSeveral = Array.isArray(chosen);
  const chip = (option) =>
    h(
      "label.chip",
      h("input", {
        type: isSeveral ? "checkbox" : "radio",
        name: key,
        value: option,
        checked: [chosen].flat().includes(option),
        onchange: () => choose(option),
      }),
      text(String(option)),
    );
  return h(
    `.choice.${key}`,
    { role: isSeveral ? "group" : "radiogroup", "aria-label": label },
    h("span", label),
    h(".chips", options.map(chip)),
    meaning(key),
  );
}

function cover({ title }, drawing) {
  return [
    drawing &&
      h(
        ".examples.fan",
        { "aria-hidden": "true" },
        drawing.COVER.map((card) => drawing.card(card)),
      ),
    h("strong", title),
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
  #drawings;

  constructor(form, start, changed) {
    this.#form = form;
    this.#changed = changed;
    form.onsubmit = (event) => {
      event.preventDefault();
      const [draft, { choices, dealer, styles }] = [this.#draft, this.#game];
      const chosen = Object.keys(choices).filter((key) => key in draft.rules);
      start({
        game: draft.game,
        seats: this.#seats,
        rules: { ...this.#variant.rules, ...Object.fromEntries(chosen.map((key) => [key, String(this.choices[key])])) },
        handicaps: styles ? draft.handicaps : "fixed",
        dealer: dealer ? draft.dealer : null,
      });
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
    const values = Object.entries(choices).map(([key, { options, value, by_preset, several }]) => {
      // What was chosen for another game stands only if this one has it too.
      const chosen = options.filter((option) => String(rules[key]).split(",").includes(String(option)));
      return [key, chosen.length ? (several ? chosen : chosen[0]) : (by_preset[preset] ?? value)];
    });
    return { game, ...Object.fromEntries(values) };
  }

  /** As a scene would list them. */
  get players() {
    return this.#seats.map((seat, index) => ({
      name: seat.name ?? this.#usualName(index),
      place: seat.bot ? null : this.#place(index),
      bot: seat.bot,
      handicap_ms: seat.handicap_ms ?? this.#usualHandicap(index),
    }));
  }

  /** Gives the seat at this place to a person. False if one has it already. */
  seatPerson(place) {
    if (this.players.some((player) => player.place === place)) return false;
    if (place <= this.#most)
      this.#edit(() => {
        while (this.#draft.seats.length < place) this.#addSeat();
        Object.assign(this.#draft.seats[place - 1], { bot: null, place: null });
      })();
    return true;
  }

  show(table, drawings) {
    this.#drawings = drawings;
    if (JSON.stringify(table) !== JSON.stringify(this.#table)) {
      this.#table = table;
      this.#draft = structuredClone(table.lineup);
      this.edited = false;
    }
    const { game, seats } = this.#draft;
    const focused = this.#form.querySelector(":focus")?.name;
    paint(this.#form, [table, drawings.size, game, seats.length], () => this.#build());
    this.#refresh();
    if (focused && !this.#form.querySelector(":focus")) {
      const again = this.#form.querySelector(`[name="${focused}"]:enabled:not([type="radio"]:not(:checked))`);
      (again ?? this.#form.querySelector(".lineup button:enabled"))?.focus();
    }
  }

  get #game() {
    return this.#table.games[this.#draft.game];
  }

  /** The bots stay in the draft, for when a game that has them is chosen again. */
  get #seats() {
    return this.#draft.seats.map((seat) => (this.#game.bots ? seat : { ...seat, bot: null }));
  }

  get #most() {
    const [fewest, most] = this.#game.seats;
    return this.#game.bots ? most : Math.max(fewest, Math.min(most, this.#table.places.length));
  }

  /** Those that say more than the game's own choices can. */
  get #variants() {
    const { variants, choices } = this.#game;
    return variants.filter(({ rules }) => Object.keys(rules).some((key) => !(key in choices)));
  }

  get #variant() {
    const isChosen = ([key, value]) => this.#draft.rules[key]?.toLowerCase() === value.toLowerCase();
    return this.#variants.findLast(({ rules }) => Object.entries(rules).every(isChosen)) ?? USUAL;
  }

  #place(index) {
    return this.#draft.seats[index].place ?? index + 1;
  }

  #usualName(index) {
    const seats = this.#seats;
    if (!seats[index].bot) return this.#table.places[this.#place(index) - 1]?.name;
    const nameless = seats.filter((seat, at) => seat.bot && (!seat.name || at === index));
    return nameless.length > 1 ? `Bot ${nameless.indexOf(seats[index]) + 1}` : "Bot";
  }

  #usualHandicap(index) {
    return this.#seats[index].bot ? 0 : this.#table.places[this.#place(index) - 1]?.handicap_ms;
  }

  /** What follows from the draft. The form is not rebuilt for it, as someone may be typing. */
  #refresh() {
    const [draft, fields, players] = [this.#draft, this.#form.elements, seated(this.players)];
    const explain = (key, text = "") => {
      const node = this.#form.querySelector(`#${key}-meaning`);
      if (node) paint(node, text, () => text);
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
      const chosen = [this.choices[key]].flat();
      for (const chip of this.#form.querySelectorAll(`[name="${key}"]`))
        chip.checked = chosen.map(String).includes(chip.value);
      explain(key, chosen.map((option) => meanings[option]).join(" "));
    }
    explain("game", this.#drawings.get(draft.game)?.PITCH ?? this.#game.blurb);
    explain("variant", this.#variant.detail);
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
    this.#draft.game = game;
    this.#draft.seats.splice(this.#most);
    while (this.#draft.seats.length < this.#game.seats[0]) this.#addSeat();
  }

  #choose(key, option) {
    const { options, several } = this.#game.choices[key];
    const chosen = this.choices[key];
    const ticked = several ? options.filter((each) => chosen.includes(each) !== (each === option)) : [option];
    // The last tick stays.
    if (ticked.length) this.#draft.rules[key] = String(ticked);
  }

  #chooseVariant(label) {
    for (const key of Object.keys(this.#variant.rules)) delete this.#draft.rules[key];
    Object.assign(this.#draft.rules, this.#variants.find((variant) => variant.label === label)?.rules);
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
    const kinds = [...(hasPads ? [""] : []), ...(this.#game.bots ? this.#table.bots : [])].map(option);
    const naming = { value: seat.name, maxlength: this.#table.longest_name, autocomplete: "off" };
    const slowing = { type: "number", min: 0, max: MOST_HANDICAP_MS, step: "any", value: seat.handicap_ms };
    return h(
      "li.seat",
      h("i.shape"),
      field("input", "name", "name", naming, rename),
      field("select", "bot", "player", { disabled: !this.#game.bots }, (bot) => (seat.bot = bot), kinds),
      field("input", "handicap_ms", "handicap", slowing, (text) => (seat.handicap_ms = text && Number(text))),
    );
  }

  #lineup() {
    const draft = this.#draft;
    const [fewest, most] = [this.#game.seats[0], this.#most];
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

  #build() {
    const [table, draft] = [this.#table, this.#draft];
    const rule = ([key, { options }]) =>
      chips(
        words(key),
        key,
        options,
        this.choices[key],
        this.#edit((option) => this.#choose(key, option)),
      );
    return [
      chips(
        "Game",
        "game",
        Object.keys(table.games),
        draft.game,
        this.#edit((game) => this.#chooseGame(game)),
        (game) => cover(table.games[game], this.#drawings.get(game)),
      ),
      this.#lineup(),
      h(
        ".rules",
        Object.entries(this.#game.choices).map(rule),
        this.#variants.length > 0 &&
          chips(
            "Variant",
            "variant",
            [USUAL, ...this.#variants].map(({ label }) => label),
            this.#variant.label,
            this.#edit((label) => this.#chooseVariant(label)),
            String,
          ),
        this.#game.styles &&
          chips(
            "Handicaps",
            "handicaps",
            Object.keys(HANDICAPS),
            draft.handicaps ?? table.handicaps,
            this.#edit((option) => (draft.handicaps = option)),
          ),
      ),
      h(
        ".go",
        h("button.primary", { type: "submit" }, "Play"),
        h("span", "or hit a pad", table.places[0].pads.length > 0 && GAMEPADS),
      ),
    ];
  }
}
