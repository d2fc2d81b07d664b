// The host's panels. Each takes the hub's `party` message, a function that sends a request, and the newest message.

import { h, plural } from "../dom.js";
import { button, who } from "../party/page.js";
import { lookAt } from "../players.js";
import { close, confirm, open } from "./dialog.js";

const listed = (names) => names.flatMap((name, index) => [index > 0 && ", ", who(name)]);

const newNight = (ask) =>
  confirm(
    "Start a new night?",
    "Tonight’s leaderboard and the queue are cleared. The all-time scores stay.",
    "New night",
    () => ask({ action: "new-night" }),
  );

export function doubt(_, ask) {
  return [
    h("h2", "Same party?"),
    h("p", "The Pi has restarted, and has no clock to tell it how long it was off."),
    h(
      ".pair",
      button("", "Same party", () => ask({ action: "keep-night" })),
      button("", "New night", () => newNight(ask)),
    ),
  ];
}

export function game({ game, muted }, ask, newest) {
  const stop = (label, action, text) => {
    const isSameGame = () => newest()?.game?.id === game.id;
    return button("", label, () => confirm(`${label}?`, text, label, () => ask({ action }), isSameGame), {
      disabled: !game,
    });
  };
  return [
    h("h2", "The table"),
    game ? h("p", h("b", game.title, ": "), listed(game.players)) : h("p.hint", "No game is on."),
    h(
      ".pair",
      stop("Skip game", "skip", "It is not scored. The table goes straight to whoever is next."),
      stop("End game", "quit", "It is not scored, and bookings for the next game are dropped. The queue stays."),
    ),
    button("", muted ? "Turn sound on" : "Mute", () => ask({ action: muted ? "unmute" : "mute" }), {
      "data-key": "sound",
    }),
  ];
}

/** For someone with no phone, whom the table will call by name. */
function addGuest({ open: free, places }, ask) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { id: "guest", required: true, maxlength: 200, dir: "auto", autocapitalize: "words", autofocus: true })
  );
  const send = (request) => {
    if (!input.reportValidity()) return;
    close();
    ask(request);
  };
  const seat = (place) =>
    button("", ["Seat at ", who(places[place - 1])], () => send({ seat: { name: input.value, place } }), {
      "data-key": place,
    });
  const parts = [h("label", { for: "guest" }, "Name"), input, h("button.go", "Add to the queue")];
  open("Add a guest", [parts, h(".pair", free.map(seat)), button(".quiet", "Cancel", close)], () =>
    send({ queue: input.value }),
  );
}

export function queue({ queue, seated, places }, ask, newest) {
  const at = (place) => h("bdi.name", lookAt(places.indexOf(place) + 1), place);
  const sign = (symbol, label, act, off = false) =>
    // Not `disabled`, which would take the keyboard away from a row that has reached the top.
    button(".sign", symbol, () => off || act(), { "aria-label": label, "data-key": label, "aria-disabled": `${off}` });
  const remove = (name, from) =>
    sign("✕", `Remove ${name}`, () =>
      confirm(["Remove ", who(name), "?"], `They leave the ${from}, and can join again.`, "Remove", () =>
        ask({ remove: name }),
      ),
    );
  const waiting = ({ name, called }, index) => {
    const move = (to) => () => ask({ move: { name, index: to } });
    return h(
      "li",
      h(".words", h("b", `${index + 1}. `, who(name)), called && h("small", "Called to ", at(called))),
      sign("↑", `Move ${name} up`, move(index - 1), index === 0),
      sign("↓", `Move ${name} down`, move(index + 1), index === queue.length - 1),
      remove(name, "queue"),
    );
  };
  const sitting = ({ name, place }) =>
    h("li", h(".words", h("b", who(name)), h("small", "On ", at(place))), remove(name, "table"));
  return [
    h("h2", "Queue"),
    queue.length ? h("ol.rows", queue.map(waiting)) : h("p.hint", "Nobody is waiting."),
    button("", "Add a guest with no phone", () => addGuest(newest(), ask)),
    seated.length > 0 && [h("h2", "At the table"), h("ul.rows", seated.map(sitting))],
  ];
}

/** Those who are clear of the rest are ticked. Among equals, the host chooses. */
function startFinal({ contenders, final_size, places }, ask) {
  if (final_size < 2) return ask({ action: "final" });
  const level = contenders.length > final_size ? contenders[contenders.length - 1].rank : null;
  const boxes = contenders.map(({ rank }) => h("input", { type: "checkbox", checked: rank !== level }));
  const chosen = () => contenders.filter((_, index) => boxes[index].checked).map(({ name }) => name);
  const start = h("button.go", "Start");
  const count = () => start.toggleAttribute("disabled", chosen().length < 2 || chosen().length > places.length);
  const rows = contenders.map(({ name, wins, rank }, index) =>
    h("li", h("label", boxes[index], h(".words", h("b", `${rank}. `, who(name)), h("small", plural(wins, "win"))))),
  );
  const text = level
    ? `Some guests are level. Choose up to ${places.length}, or cancel and let them play on.`
    : "These guests are called to the table, after any game that is on.";
  const buttons = h(".pair", button("", "Cancel", close, { autofocus: true }), start);
  open("Start a final?", [h("p", text), h("ul.rows", { onchange: count }, rows), buttons], () => {
    close();
    ask({ finalists: chosen() });
  });
  count();
}

export function night({ finalists, can_shut_down }, ask, download, newest) {
  const final = () => startFinal(newest(), ask);
  const shutDown = () =>
    confirm("Shut the Pi down?", "Everything is saved. To start again, unplug it and plug it in.", "Shut down", () =>
      ask({ action: "shut-down" }),
    );
  return [
    h("h2", "Tonight"),
    finalists.length > 0 && h("p", h("b", "The final: "), listed(finalists)),
    finalists.length
      ? button("", "Call off the final", () => ask({ action: "no-final" }))
      : button("", "Start a final", final),
    button("", "Download the scores", download),
    h("a.button", { href: "/host/settings" }, "Settings"),
    button("", "Start a new night", () => newNight(ask)),
    button(".danger", "Shut down", shutDown, { disabled: !can_shut_down }),
    !can_shut_down && h("p.hint", "Only a kiosk that “slappad kiosk install” set up can shut its computer down."),
  ];
}
