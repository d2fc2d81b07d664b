// Gamepads as pads. Each has a place, and a set of Buzz! handsets has four. A browser hides them all until one is pressed.

// As often as Chromium looks at them. The hub's tie window allows for it.
const POLL_MS = 4;
const SEARCH_MS = 250;
// By name, or by Sony's ids as Chromium and Firefox write them.
const BUZZ = /buzz|\b0?54c\W+(product: )?(0*2|1000)\b/i;
// For each player on a device, the buttons of pad 1 and of pad 2. A handset has red, yellow, green, orange and blue.
const HANDSETS = [0, 5, 10, 15].map((red) => ({ pad1: [red], pad2: [red + 1, red + 2, red + 3, red + 4] }));
const ONE_PLAYER = [{ pad1: [0], pad2: [1, 2, 3] }];

export class Gamepads {
  /** For each place in turn: the device's index, the player's buttons, and which pads are down. Or a gap. */
  #players = [];
  #heard;
  #timer = 0;

  /** `heard(changes)` gets all that one look found, which have no order. With none, a gamepad came or went. */
  constructor(heard) {
    this.#heard = heard;
    addEventListener("gamepadconnected", () => this.#poll());
    this.#timer = setTimeout(() => this.#poll());
  }

  get places() {
    return this.#players.flatMap((player, index) => (player ? [index + 1] : []));
  }

  #poll() {
    const devices = new Map(
      [...(navigator.getGamepads?.() ?? [])].flatMap((each) => (each ? [[each.index, each]] : [])),
    );
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#poll(), devices.size ? POLL_MS : SEARCH_MS);
    const before = String(this.places);
    for (const device of devices.values()) this.#seat(device);
    const changes = this.#players.flatMap((player, index) => {
      const device = devices.get(player?.device);
      // Nobody moves up, so whoever plugs in again gets the gap.
      if (!device) this.#players[index] = null;
      return Object.entries(player?.buttons ?? {}).flatMap(([role, buttons]) => {
        const down = buttons.some((button) => device?.buttons[button]?.pressed);
        if (down === player.down[role]) return [];
        player.down[role] = down;
        return { place: index + 1, role, down };
      });
    });
    if (changes.length || String(this.places) !== before) this.#heard(changes);
  }

  #seat({ id, index }) {
    if (this.#players.some((player) => player?.device === index)) return;
    for (const buttons of BUZZ.test(id) ? HANDSETS : ONE_PLAYER)
      this.#players[[...this.#players, null].indexOf(null)] = {
        device: index,
        buttons,
        down: { pad1: false, pad2: false },
      };
  }
}
