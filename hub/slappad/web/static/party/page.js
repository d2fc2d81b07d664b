// What the guest's page and the host's share.

import { $, h, paint, setText } from "../dom.js";
import { ignoreDoubleTaps } from "../taps.js";

ignoreDoubleTaps();

export const who = (name) => h("bdi", name);

export const button = (style, label, onclick, more = {}) =>
  h(`button${style}`, { type: "button", onclick, "data-key": label, ...more }, label);

/** As `paint`, and the keyboard stays on the control with the same `data-key`. */
export function repaint(node, data, build) {
  const focused = document.activeElement;
  const key = node.contains(focused) && focused?.getAttribute("data-key");
  paint(node, data, build);
  if (key && !focused?.isConnected) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

const timers = new Map();

/** Says something for a while, in the element with this id. */
export function flash(id, text, seconds = 8) {
  clearTimeout(timers.get(id));
  setText($(id), text);
  timers.set(
    id,
    setTimeout(() => setText($(id), ""), seconds * 1000),
  );
}

/** A phone that wakes may hold a socket that the hub gave up on long ago. */
export function whenAwake(reconnect) {
  document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  addEventListener("online", reconnect);
}

/** Most gaps are over before they are worth a word. */
export function showOffline(offline) {
  if (!offline) {
    clearTimeout(timers.get("offline"));
    timers.delete("offline");
    $("offline").hidden = true;
  } else if (!timers.has("offline")) {
    timers.set(
      "offline",
      setTimeout(() => $("offline").removeAttribute("hidden"), 1500),
    );
  }
}
