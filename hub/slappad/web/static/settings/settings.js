// The host's settings, and what `slappad doctor` finds. Only what the host has changed is sent.

import { $, h, paint, setText, words } from "../dom.js";
import { ignoreDoubleTaps } from "../taps.js";

const PATIENCE_MS = 30_000;
const DONE_MS = 4000;
const STYLES = {
  party: ["Party", "A short game, of a few minutes"],
  classic: ["Classic", "The full game"],
  kids: ["With kids", "Short, slow and evened out"],
  strict: ["Strict", "The full game, by the printed rules"],
};
// The worst first.
const STATES = { broken: "Needs mending", warning: "Could be better", ok: "Fine", skipped: "Not checked" };
const form = /** @type {HTMLFormElement} */ ($("settings"));
const name = /** @type {HTMLInputElement} */ ($("name"));
let saved;

/** Throws words for the host. */
async function ask(path, options = {}) {
  const response = await fetch(`/host/${path}`, { signal: AbortSignal.timeout?.(PATIENCE_MS), ...options }).catch(
    () => {
      throw new Error("The table cannot be reached just now. Try again in a moment.");
    },
  );
  if (response.status === 401) location.replace("/host");
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const option = (type, key, value, checked, label, detail) =>
  h("label.option", h("input", { type, name: key, value, checked }), h("span", label, h("small", detail)));

function show(settings) {
  const { games, style, sound, installed } = settings;
  const fill = (id, options) => $(id).replaceChildren(...options);
  const styles = style ? STYLES : { "": ["As usual", "Party, unless a game’s own settings say otherwise"], ...STYLES };
  fill(
    "games",
    installed.map((game) => option("checkbox", "games", game.name, games.includes(game.name), game.title, game.blurb)),
  );
  fill(
    "styles",
    Object.entries(styles).map(([key, text]) => option("radio", "style", key, key === (style ?? ""), ...text)),
  );
  fill("sound", [option("checkbox", "sound", "on", sound, "Sound", "The buzzer and the TV")]);
  name.value = settings.name;
  name.maxLength = settings.longest_name;
  saved = settings;
  form.hidden = false;
  $("save").hidden = true;
}

function changes() {
  const data = new FormData(form);
  const now = {
    games: data.getAll("games"),
    style: data.get("style") || null,
    sound: data.has("sound"),
    name: name.value,
  };
  return Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(saved[key]));
}

function say(done, error = "") {
  setText($("done"), done);
  setText($("error"), error);
}

function finding({ topic, state, text }) {
  return h("li", h("b", words(topic), h("span", { "data-state": state }, STATES[state])), text);
}

async function examine() {
  const tell = (content) => paint($("findings"), performance.now(), () => content);
  $("examine").toggleAttribute("disabled", true);
  tell(h("p.hint", "Checking…"));
  try {
    const { findings } = await ask("doctor.json");
    const worstFirst = Object.keys(STATES).flatMap((state) => findings.filter((each) => each.state === state));
    tell(h("ul", worstFirst.map(finding)));
  } catch (error) {
    tell(h("p.hint", /** @type {Error} */ (error).message));
  }
  $("examine").toggleAttribute("disabled", false);
}

form.oninput = () => {
  say("");
  $("save").hidden = !changes().length;
};
form.onsubmit = (event) => {
  event.preventDefault();
  ask("settings.json", { method: "POST", body: JSON.stringify(Object.fromEntries(changes())) }).then(
    (settings) => {
      show(settings);
      say("Saved. A game that is on keeps its rules.");
      setTimeout(() => setText($("done"), ""), DONE_MS);
    },
    (error) => say("", error.message),
  );
};
$("examine").onclick = examine;

ignoreDoubleTaps();
ask("settings.json").then(show, (error) => say("", error.message));
examine();
