// The host's page. The PIN earns a cookie, and the socket and the download ask for that.

import { $, h, paint, setText } from "../dom.js";
import { Link } from "../link.js";
import { flash, repaint, showOffline, whenAwake } from "../party/page.js";
import { close, review } from "./dialog.js";
import { nameList } from "./names.js";
import * as panels from "./panels.js";

const UNREACHABLE = "The table cannot be reached just now. Try again in a moment.";
const pin = /** @type {HTMLInputElement} */ ($("pin"));
const filter = /** @type {HTMLInputElement} */ ($("filter"));
let timer = 0;

const link = new Link("/host/socket", (type, message) => {
  if (type === "open") showOffline(false);
  // The Pi is on again, or would not go off.
  if (type === "open" || type === "error") show("controls");
  // A browser does not say why a socket was refused.
  if (type === "close" && !$("controls").hidden) timer = setTimeout(connect, 500);
  if (type === "error") flash("error", message.text);
  if (type === "done") flash("done", message.text, 3);
  if (type === "off") show("off");
  render();
});

function show(part) {
  for (const id of ["sign-in", "controls", "off"]) $(id).hidden = id !== part;
  $("sign-out").hidden = $("addresses").hidden = part !== "controls";
  if (part !== "controls") close();
  if (part === "sign-in") link.close();
  clearTimeout(timer);
  showOffline(false);
}

async function connect() {
  try {
    const session = await (await fetch("/host/session", { signal: AbortSignal.timeout?.(5000) })).json();
    setText(
      $("pin-hint"),
      session.made_pin
        ? "The table’s little screen showed it at start-up, and it is in the kiosk’s log."
        : "It is host_pin in the kiosk’s settings.",
    );
    show(session.host ? "controls" : "sign-in");
    if (session.host && !link.connected) link.open();
    clearTimeout(timer);
  } catch {
    showOffline($("off").hidden);
    clearTimeout(timer);
    timer = setTimeout(connect, 2000);
  }
}

function ask(request) {
  flash("error", link.connected ? "" : UNREACHABLE);
  link.send(request);
}

async function download() {
  try {
    const response = await fetch("/host/scores.csv");
    if (!response.ok) return flash("error", await response.text());
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: "slappad-scores.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch {
    flash("error", UNREACHABLE);
  }
}

function render() {
  const { party, names } = link.state;
  if (!party) return;
  const newest = () => link.state.party;
  setText($("notice"), party.notice);
  $("doubt").hidden = !party.in_doubt;
  $("queue").hidden = !party.addresses.join;
  paint($("doubt"), null, () => panels.doubt(party, ask));
  repaint($("game"), [party.game, party.muted], () => panels.game(party, ask, newest));
  repaint($("queue"), [party.queue, party.seated], () => panels.queue(party, ask, newest));
  repaint($("night"), [party.finalists, party.can_shut_down], () => panels.night(party, ask, download, newest));
  $("find").hidden = !names?.names.length;
  repaint($("names"), [names, filter.value], () => names && nameList(names.names, filter.value, ask));
  const address = (label, href) => href && h("p", label, h("a", { href }, href));
  paint($("addresses"), party.addresses, () => [
    address("Guests:", party.addresses.join),
    address("TV:", party.addresses.tv),
  ]);
  review();
}

function wait(seconds) {
  $("enter").toggleAttribute("disabled", seconds > 0);
  setText($("enter"), seconds > 0 ? `Try again in ${seconds} s` : "Sign in");
  if (seconds > 0) setTimeout(() => wait(seconds - 1), 1000);
}

$("sign-in").onsubmit = async (event) => {
  event.preventDefault();
  const body = JSON.stringify({ pin: pin.value });
  pin.value = "";
  try {
    const answer = await (await fetch("/host/sign-in", { method: "POST", body })).json();
    flash("error", answer.text ?? "");
    wait(answer.wait_s ?? 0);
    if (answer.host) await connect();
  } catch {
    flash("error", UNREACHABLE);
  }
};
$("sign-out").onclick = () =>
  fetch("/host/sign-out", { method: "POST" }).then(connect, () => flash("error", UNREACHABLE));
filter.oninput = render;

whenAwake(() => {
  link.close();
  connect();
});
connect();
