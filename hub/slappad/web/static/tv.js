// The TV page. It only listens.

import { $, h, last, paint, setText } from "./dom.js";
import { currentRace, paintFinish } from "./finish.js";
import { Link } from "./link.js";
import { plate, plateData, seated } from "./players.js";
import { scoreTable } from "./scores.js";
import { Speaker } from "./sound.js";
import { Stage } from "./stage.js";
import { ignoreDoubleTaps } from "./taps.js";

const stage = new Stage($("stage"));
const speaker = new Speaker(render);
let soundWanted = true;
let sideData = "";

const link = new Link("/tv/socket", (type, message) => {
  if (type === "hello") stage.load(message.drawn).then(render);
  if (type !== "sounds") render();
  else if (soundWanted) speaker.play(message.sounds);
});

/** A panel that is there only while it has something in it. */
function paintPanel(node, data, build) {
  node.hidden = !data;
  paint(node, data, () => data && build(data));
}

function upNext(names) {
  const items = names.map((name) => h("li", h("bdi", name)));
  return [h("h2", "Up next"), h("ol", items)];
}

/** Two codes go on opposite sides, so that a camera can have one without the other. */
function invitation({ url, qr, wifi, tv = url }) {
  const code = (src, alt) => h("img.qr", { src, alt });
  const heading = url === tv ? "Watch on your phone" : "Join with your phone";
  return [
    wifi &&
      h(
        ".step.wifi",
        h("p", h("b", "First join the Wi-Fi"), h("bdi", wifi.name), h("br"), "Password: ", h("bdi", wifi.password)),
        code(wifi.qr, "QR code for the Wi-Fi"),
      ),
    h(".step", code(qr, "QR code"), h("p", h("b", heading), url)),
  ];
}

/** The boards give way to the rest, a whole row at a time. All-time goes only if one row of each will not fit. */
function fitBoards() {
  const boards = [$("tonight"), $("all-time")];
  const isCrowded = () => $("side").scrollHeight > $("side").clientHeight;
  for (const shown of [2, 1]) {
    const rows = boards.slice(0, shown).map((board) => Array.from(board.querySelectorAll("tr")).slice(1));
    for (const row of rows.flat()) row.hidden = false;
    $("all-time-panel").hidden = shown < 2;
    const longest = () => (last(rows).length >= rows[0].length ? last(rows) : rows[0]);
    while (isCrowded() && longest().length > 1) longest().splice(-1)[0].hidden = true;
    if (!isCrowded()) return;
  }
}

function paintSide() {
  const { scene, scores, invite } = link.state;
  const race = currentRace(link.state);
  const queue = scene && scene.up_next.length > 0 && scene.up_next;
  // Measuring is slow on a TV, and most news is only a card.
  const data = JSON.stringify([race, scores, invite, queue]);
  if (data === sideData) return;
  sideData = data;
  const board = (key) => (scores ? scoreTable(scores[key]) : h("p.empty", "Waiting for the table."));
  paintFinish($("finish"), race);
  paint($("tonight"), scores, () => board("tonight"));
  paint($("all-time"), scores, () => board("all_time"));
  paintPanel($("up-next"), queue, upNext);
  paintPanel($("invite"), invite && invite.url && invite, invitation);
  fitBoards();
}

function render() {
  const { hello, scene } = link.state;
  if (hello) setText($("name"), hello.name);
  const { players = [], reply = "", notice = "", muted = false } = scene || {};
  stage.show(link.state);
  const plates = seated(players).map((player) => plateData(scene, player, stage.drawings));
  $("players").dataset.count = String(plates.length);
  paint($("players"), plates, () => plates.map(plate));
  setText($("notice"), reply || notice);
  $("sound").toggleAttribute("disabled", muted);
  setText($("sound"), muted ? "Table muted" : soundWanted && speaker.allowed ? "Mute" : "Turn sound on");
  document.body.dataset.kind = $("stage").dataset.kind;
  paintSide();
}

ignoreDoubleTaps();
addEventListener("resize", fitBoards);
$("sound").onclick = () => {
  soundWanted = !(soundWanted && speaker.allowed);
  render();
};

// A hidden page lets go of its socket, so that the hub never counts it as a screen.
const followVisibility = () => (document.hidden ? link.close() : link.open());
document.addEventListener("visibilitychange", followVisibility);
followVisibility();
render();
