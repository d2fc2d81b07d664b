// The socket to the hub. It keeps the newest message of each type, and reconnects by itself.

import { h } from "./dom.js";

const RETRY_MS = 1000;
// The hub sends a beat every 2 s. One that has lost power never closes the socket.
const SILENCE_MS = 7000;

const HANG_MS = 3000;

/** On some iPhones a socket to a bare address hangs, where pages load and a socket to a name works. */
async function offerName() {
  const { name } = await (await fetch("/name")).json();
  if (!name || document.getElementById("by-name")) return;
  const href = `http://${name}:${location.port}${location.pathname}`;
  document.body.append(h("a", { id: "by-name", href }, "Not connecting? Tap here to try ", h("b", name)));
}

/** @typedef {Record<string, any>} State */

export class Link {
  /** @type {State} */
  state = {};
  /** @type {WebSocket | null} */
  _socket = null;
  _timer = 0;
  _hang = 0;

  /** `changed(type, message)` is called for each message, and with "open" and "close". */
  constructor(path, changed) {
    this._path = path;
    this._changed = changed;
  }

  get connected() {
    return this._socket !== null && this._socket.readyState === WebSocket.OPEN;
  }

  open() {
    this.close();
    const socket = new WebSocket(`ws://${location.host}${this._path}`);
    this._socket = socket;
    this._reopenIn(SILENCE_MS);
    this._hang = setTimeout(() => offerName().catch(() => {}), HANG_MS);
    socket.onopen = () => {
      clearTimeout(this._hang);
      for (const offer of document.querySelectorAll("#by-name")) offer.remove();
      this._changed("open");
    };
    socket.onclose = () => {
      this.close();
      this._reopenIn(RETRY_MS);
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this._reopenIn(SILENCE_MS);
      if (message.type === "beat") return;
      this.state[message.type] = message;
      this._changed(message.type, message);
    };
  }

  close() {
    clearTimeout(this._timer);
    clearTimeout(this._hang);
    const socket = this._socket;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    this._socket = null;
    this.state = {};
    this._changed("close");
  }

  send(message) {
    if (this._socket && this.connected) this._socket.send(JSON.stringify(message));
  }

  _reopenIn(ms) {
    clearTimeout(this._timer);
    this._timer = setTimeout(() => this.open(), ms);
  }
}
