// The guest's page. The hub knows the phone by a cookie; the page remembers the name, to give it again another night.

import { $, h, paint, setText } from "../dom.js";
import { Link } from "../link.js";
import { flash, repaint, showOffline, whenAwake, who } from "../party/page.js";
import { ringEvenOnSilent, Speaker } from "../sound.js";
import { results } from "./results.js";
import { note, STEPS, stepOf } from "./steps.js";

const BUZZ = [400, 150, 400, 150, 800];
const CALL_AGAIN_MS = 3000;
const nameInput = /** @type {HTMLInputElement} */ ($("name"));
ringEvenOnSilent();
const speaker = new Speaker();

/** @type {{name?: string}} */
let memory = {};
try {
  memory = JSON.parse(localStorage.getItem("slappad-guest") ?? "null") ?? {};
} catch {}

function remember(changes) {
  memory = { ...memory, ...changes };
  try {
    localStorage.setItem("slappad-guest", JSON.stringify(memory));
  } catch {} // A private tab may store nothing.
}

let you = null;
let endsAt = 0;
let calledAt = -Infinity;
let renaming = false;
/** The page is giving the remembered name by itself. */
let returning = false;
let shownStep = null;

const link = new Link("/join/socket", (type, message) => {
  showOffline(!link.connected);
  if (type === "open") returning = false;
  if (type === "you") hear(message);
  if (type === "error") {
    returning = false;
    if (!you?.name) remember({ name: null });
    flash("error", message.text);
  }
  render();
});

function hear(news) {
  if (news.name !== you?.name) renaming = false;
  you = news;
  endsAt = performance.now() + you.seconds * 1000;
  if (you.name) {
    returning = false;
    remember({ name: you.name });
    return;
  }
  // The host may have changed the name, or taken it away, while the phone slept.
  const name = you.released ? null : (you.note?.name ?? memory.name);
  nameInput.value = you.note?.told === "hidden" ? "" : nameInput.value || (name ?? memory.name ?? "");
  remember({ name });
  if (name && !returning) link.send({ name });
  returning = Boolean(name);
}

function ask(request) {
  flash("error", link.connected ? "" : "The table cannot be reached just now. Try again in a moment.");
  link.send(request);
}

function render() {
  if (!you) return;
  const signingIn = renaming || (!you.name && !returning);
  const step = you.name && !signingIn ? stepOf(you) : null;
  $("sign-in").hidden = !signingIn;
  const told = renaming || returning ? null : note(you, step);
  $("note").hidden = !told;
  paint($("note"), told && you.note, () => told);
  $("keep-name").hidden = !renaming;
  setText(
    $("name-hint"),
    renaming
      ? "A new name is a new player, with no place or turn. To fix a spelling and keep your scores, ask the host."
      : `Up to ${you.longest_name} characters. Everyone sees it, on the table and in the scores.`,
  );
  $("me").hidden = !step;
  $("me").ariaLabel = `${you.name}: change name`;
  paint($("me"), you.name, () => [who(you.name), " ✎"]);
  // Compared as built, so that other guests' news does not pull a button from under a finger.
  const built = h("div", step && STEPS[step](you, ask));
  repaint($("step"), built.innerHTML, () => [...built.childNodes]);
  $("results").hidden = !step || step === "called" || step === "slap";
  paint($("results"), you.results, () => results(you.results));
  document.title = step === "called" ? "You’re up! · slappad" : "slappad";
  if (step !== shownStep) arrive(step);
  tick();
}

function arrive(step) {
  if (shownStep === "called") navigator.vibrate?.(0);
  if (shownStep === "slap" && step === "seated") navigator.vibrate?.(80);
  if (step === "final") call();
  shownStep = step;
  calledAt = -Infinity;
  $("step").querySelector("h1")?.focus();
}

function call() {
  calledAt = performance.now();
  navigator.vibrate?.(BUZZ);
  speaker.play([{ cue: "win" }]);
}

function tick() {
  const seconds = Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
  if ($("seconds")) setText($("seconds"), you.seconds == null ? "!" : String(seconds));
  if (shownStep === "called" && link.connected && performance.now() - calledAt > CALL_AGAIN_MS) call();
}

function setRenaming(value) {
  renaming = value;
  nameInput.value = you.name;
  render();
  if (value) nameInput.select();
}

$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  if (renaming && nameInput.value.trim().toLowerCase() === you.name.toLowerCase()) setRenaming(false);
  else ask({ name: nameInput.value.slice(0, 200) });
};
$("me").onclick = () => setRenaming(true);
$("keep-name").onclick = () => setRenaming(false);

setInterval(tick, 250);
whenAwake(() => link.open());
showOffline(true);
link.open();
