// The simulator: the table's screen, pads, lights and sound, and a lobby in place of the kiosk's menus.

import { $, h, paint, setText } from "../dom.js";
import { currentRace, paintFinish } from "../finish.js";
import { Link } from "../link.js";
import { drawFrame, oled } from "../oled.js";
import { seated } from "../players.js";
import { Speaker } from "../sound.js";
import { Stage } from "../stage.js";
import { ignoreDoubleTaps } from "../taps.js";
import { Buttons } from "./buttons.js";
import { dialog } from "./dialog.js";
import { Gamepads } from "./gamepads.js";
import { Hands } from "./hands.js";
import { Lobby } from "./lobby.js";
import { pad, paintStations, showHeld } from "./stations.js";

const isWired = (place, role) => Boolean(link.state.table?.places[place - 1]?.pads.includes(role));
const stage = new Stage($("stage"), (place, role) => (isWired(place, role) ? pad(place, role) : null));
const panel = $("device").appendChild(oled());
const speaker = new Speaker();
const form = /** @type {HTMLFormElement} */ ($("lobby"));
const lobby = new Lobby(form, (start) => command({ start }), render);
const buttons = new Buttons((action) => command({ action }));
const hands = new Hands(press, isPadKey);
const gamepads = new Gamepads(hearGamepads);
const link = new Link("/socket", (type, message) => {
  if (type === "sounds") return speaker.play(message.sounds);
  if (type === "error") return setText($("error"), message.text);
  if (type === "hello") stage.load(message.drawn).then(render);
  if (type === "open") reportVisibility();
  if (type === "open") reportGamepads();
  if (type === "close") hands.releaseAll();
  if (type === "frame" || type === "close") drawFrame(panel, message);
  render();
});
// The pads keep the labels of the last game through a pause, whose scene does not name it.
let playing = null;
let reported = null;
let gamepadPlaces = [];
/** The places whose gamepads have been pressed. */
const greeted = new Set();

function command(message) {
  setText($("error"), "");
  link.send(message);
}

/** In the lobby the arrow keys change choices. */
function isPadKey({ place, role }, code) {
  return isWired(place, role) && !dialog.open && (form.hidden || !code.startsWith("Arrow"));
}

function press(changes) {
  if (changes.some(({ down }) => down) && !form.hidden && lobby.edited) form.requestSubmit();
  else link.send(changes.length > 1 ? { pads: changes } : { pad: changes[0] });
  showHeld(hands);
}

function reportGamepads() {
  gamepadPlaces = gamepads.places;
  link.send({ gamepads: gamepadPlaces.length > 0 });
}

function hearGamepads(changes) {
  if (String(gamepads.places) !== String(gamepadPlaces)) {
    reportGamepads();
    render();
  }
  hands.followGamepads(changes.filter((change) => !change.down || isHit(change)));
}

/** In the lobby, a gamepad's first press only takes its seat, so that everyone can before the game starts. */
function isHit({ place, role }) {
  if (!isWired(place, role) || dialog.open) return false;
  const isFirst = !greeted.has(place);
  greeted.add(place);
  return form.hidden || !(lobby.seatPerson(place) || isFirst);
}

function reportVisibility() {
  link.send({ visible: !document.hidden });
  reported = null;
  if (document.hidden) hands.releaseAll();
  else render();
}

/** Reactions are timed from this report, so it waits until the frame that has the card has been painted. */
function reportShown(message) {
  if (!message?.showing || message === reported) return;
  reported = message;
  requestAnimationFrame(() => setTimeout(() => link.send({ shown: message.showing })));
}

/** @param {import("../link.js").State} state */
function gameAtPads({ hello, table, scene }, inLobby) {
  if (scene.kind === "game") playing = scene.body;
  else if (scene.kind !== "paused" && scene.kind !== "gameover") playing = null;
  const choices = inLobby ? lobby.choices : (playing ?? { game: table.lineup?.game });
  const [game, drawing] = [table.games[choices.game], stage.drawings.get(choices.game)];
  const hasColumns = game?.columns && (drawing?.usesColumns?.(choices) ?? true);
  return {
    labels: game?.roles ?? ["slap", "pick"],
    columns: Boolean(hasColumns && !(table.lineup && drawing?.DRAWS_COLUMNS)),
    gamepads: gamepadPlaces,
    isMirrored: (seat) => Boolean(drawing?.isMirrored?.(seat, hello)),
  };
}

function render() {
  const { hello, table, scene, frame, invite } = link.state;
  const ready = Boolean(hello && table && scene);
  const kiosk = ready && !table.lineup;
  const inLobby = ready && !kiosk && ["title", "blank"].includes(scene.kind);
  document.body.dataset.mode = kiosk ? "kiosk" : ready ? "play" : "offline";
  document.body.dataset.kind = scene?.kind ?? "";
  $("stage").hidden = kiosk || inLobby;
  // Focus left in the form would swallow the pads' keys.
  if (!inLobby) /** @type {HTMLElement} */ (form.querySelector(":focus"))?.blur();
  form.hidden = !inLobby;
  if (kiosk !== $("main").contains(panel)) kiosk ? $("main").append($("device")) : $("race").before($("device"));
  reportShown(kiosk ? frame : stage.show(link.state));
  if (inLobby) lobby.show(table, stage.drawings);
  if (ready)
    paintStations(
      $("stations"),
      link.state,
      seated(inLobby ? lobby.players : scene.players),
      gameAtPads(link.state, inLobby),
      stage.drawings,
    );
  showHeld(hands);
  paintFinish($("finish"), currentRace(link.state));
  paint(
    $("invite"),
    invite ?? null,
    () => invite?.url && [h("img.qr", { src: invite.qr, alt: "QR code" }), invite.url],
  );
  setText($("notice"), scene?.reply || scene?.notice || "");
  buttons.show(ready ? scene : null, kiosk, table?.games[table.lineup?.game]?.scores);
}

document.addEventListener("visibilitychange", reportVisibility);
ignoreDoubleTaps();
link.open();
render();
