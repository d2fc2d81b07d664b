// The buttons round the table: pause, rematch, new game, mute, the story, and More on a small screen.

import { $, setText } from "../dom.js";
import { confirmLoss, dialog, showStory } from "./dialog.js";

const LIVE = ["game", "paused"];

export class Buttons {
  #act;
  /** Of the scene, or empty where the page does not run the game. */
  #kind = "";
  #isRunning = false;
  #isAsking = false;

  /** `act(action)` sends a command. */
  constructor(act) {
    this.#act = act;
    $("mute").onclick = () => act($("mute").textContent.toLowerCase());
    $("pause").onclick = () => this.#togglePause();
    $("rematch").onclick = () => this.#leave("rematch", "Deal again?", "Deal again");
    $("quit").onclick = () => this.#leave("quit", "End this game?", "End game");
    $("story").onclick = () => this.#whilePaused(showStory);
    $("more").onclick = () => this.#showMore($("more").getAttribute("aria-expanded") !== "true");
    addEventListener("keydown", (event) => {
      if (event.code === "Escape" && !event.repeat && !dialog.open && LIVE.includes(this.#kind)) this.#togglePause();
    });
    // After a click, Space or Enter must not press the button again.
    for (const bar of document.querySelectorAll("nav, aside"))
      bar.addEventListener("mousedown", (event) => event.target instanceof HTMLButtonElement && event.preventDefault());
  }

  /** A game that has no scores has nothing to lose, and no rematch. */
  show(scene, isKiosk, hasScores = true) {
    const kind = scene && !isKiosk ? scene.kind : "";
    const isRunning = kind === "game" || (kind === "paused" && scene.body.countdown != null);
    const isNews = isRunning && !this.#isRunning;
    // Real pads can carry on under the dialog, or end the game that it asks about.
    if (isNews || (this.#isAsking && !LIVE.includes(kind))) dialog.close();
    if (isNews) this.#showMore(false);
    [this.#kind, this.#isRunning] = [kind, isRunning];
    setText($("pause"), isRunning ? "Pause" : kind === "paused" ? "Resume" : "");
    setText($("mute"), scene ? (scene.muted ? "Unmute" : "Mute") : "");
    $("quit").hidden = ![...LIVE, "gameover"].includes(kind);
    $("rematch").hidden = $("quit").hidden || !hasScores;
    $("story").hidden = !scene?.has_story;
  }

  #togglePause() {
    this.#act(this.#isRunning ? "pause" : "resume");
  }

  #showMore(open) {
    $("more").setAttribute("aria-expanded", String(open));
    if (open && this.#isRunning) this.#act("pause");
  }

  /** A dialog hides the cards, so the game waits for it. It goes on unless the dialog ends in `true`. */
  async #whilePaused(show) {
    const wasRunning = this.#isRunning;
    if (wasRunning) this.#act("pause");
    const answer = await show();
    if (wasRunning && answer !== true && LIVE.includes(this.#kind)) this.#act("resume");
    return answer;
  }

  async #leave(action, question, yes) {
    this.#isAsking = LIVE.includes(this.#kind) && !$("rematch").hidden;
    const isSure = !this.#isAsking || (await this.#whilePaused(() => confirmLoss(question, yes)));
    this.#isAsking = false;
    if (!isSure) return;
    this.#showMore(false);
    this.#act(action);
  }
}
