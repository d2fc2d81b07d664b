// Keys, mouse, fingers and gamepads on the pads. A pad is down while anything holds it.

import { padFor } from "./keys.js";

const TYPING = "select, input:not([type=radio])";
const same = (one, other) => one.place === other.place && one.role === other.role;
// These press the pad that has the focus.
const PRESSING = ["Space", "Enter"];

export function padAt(target) {
  const pad = target instanceof Element && target.closest(".pad");
  return pad instanceof HTMLElement ? { place: Number(pad.dataset.place), role: pad.dataset.role } : null;
}

export class Hands {
  #held = new Map();
  #press;

  /** `press(changes)` hears of each change, or several that came at once; `isPad(pad, code)` says which keys are pads just now. */
  constructor(press, isPad) {
    this.#press = press;
    addEventListener("keydown", (event) => {
      const pad = PRESSING.includes(event.code) ? padAt(event.target) : padFor(event.code);
      const typing = event.target instanceof Element && event.target.matches(TYPING);
      if (!pad || !isPad(pad, event.code) || event.ctrlKey || event.metaKey || event.altKey || typing) return;
      event.preventDefault();
      if (!event.repeat) this.#change([[event.code, pad]]);
    });
    addEventListener("keyup", (event) => (event.key === "Meta" ? this.releaseAll() : this.#change([[event.code]])));
    addEventListener("pointerdown", (event) => {
      const pad = padAt(event.target);
      if (!pad || event.button !== 0) return;
      // The pad may be redrawn under the finger, and a pointer that leaves the window must still be heard to lift.
      document.body.setPointerCapture(event.pointerId);
      this.#change([[event.pointerId, pad]]);
    });
    for (const lift of /** @type {const} */ (["pointerup", "pointercancel"]))
      addEventListener(lift, (event) => this.#change([[event.pointerId]]));
    addEventListener("contextmenu", (event) => this.#held.size && event.preventDefault());
    addEventListener("blur", () => this.releaseAll());
  }

  isDown(pad) {
    return [...this.#held.values()].some((held) => same(held, pad));
  }

  /** For when lifts will not be heard: the window lost focus, or Command is down, which swallows them on a Mac. */
  releaseAll() {
    for (const holder of [...this.#held.keys()]) this.#change([[holder]]);
  }

  followGamepads(changes) {
    this.#change(changes.map(({ down, ...pad }) => [`gamepad ${pad.place} ${pad.role}`, down && pad]));
  }

  /** Each move is a holder, and the pad that it now holds, if any. */
  #change(moves) {
    const pads = moves.flatMap(([holder, pad]) => [this.#held.get(holder), pad]).filter(Boolean);
    const wasDown = pads.map((pad) => this.isDown(pad));
    for (const [holder, pad] of moves) pad ? this.#held.set(holder, pad) : this.#held.delete(holder);
    const changes = pads
      .map((pad) => ({ ...pad, down: this.isDown(pad) }))
      .filter(({ down }, at) => down !== wasDown[at]);
    if (changes.length) this.#press(changes);
  }
}
