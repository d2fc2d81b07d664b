// Each cue is a few notes of [hertz, milliseconds]. It depends on the cue alone, so no sound tells what a card is.

const TUNES = {
  card: ["triangle", [440, 45]],
  countdown: ["sine", [660, 120]],
  go: ["sine", [990, 260]],
  take: ["triangle", [523, 70], [659, 70], [784, 160]],
  slip: ["sawtooth", [196, 120], [147, 240]],
  lock: ["square", [131, 90], [131, 90], [98, 220]],
  win: ["triangle", [523, 130], [659, 130], [784, 130], [1047, 260], [784, 130], [1047, 500]],
  menu: ["sine", [784, 60]],
};
const VOLUME = { sine: 0.3, triangle: 0.3, sawtooth: 0.1, square: 0.08 };

/** An iPhone on silent plays no Web Audio unless it counts as music. That stops other music, so only a call does it. */
export function ringEvenOnSilent() {
  const session = /** @type {any} */ (navigator).audioSession;
  if (session) session.type = "playback";
}

export class Speaker {
  _audio = new AudioContext();

  /** Browsers stay silent until the page is touched. `changed` is called when that ends. */
  constructor(changed = () => {}) {
    this._audio.onstatechange = changed;
    for (const gesture of ["click", "pointerup", "keydown"]) addEventListener(gesture, () => this._audio.resume());
  }

  get allowed() {
    return this._audio.state === "running";
  }

  play(sounds) {
    // Notes given to a suspended context would all sound at the first touch.
    if (!this.allowed) return;
    for (const cue of new Set(sounds.map((sound) => sound.cue))) {
      const [wave, ...notes] = TUNES[cue] || TUNES.menu;
      let start = this._audio.currentTime;
      for (const [hertz, ms] of notes) {
        this._note(wave, hertz, start, start + ms / 1000);
        start += ms / 1000;
      }
    }
  }

  _note(type, frequency, start, end) {
    const tone = new OscillatorNode(this._audio, { type, frequency });
    const volume = new GainNode(this._audio);
    volume.gain.setValueAtTime(VOLUME[type], start).exponentialRampToValueAtTime(0.005, end);
    tone.connect(volume).connect(this._audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}
