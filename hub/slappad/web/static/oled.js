// The panel's own frame: 128×64, row by row, the leftmost pixel in each byte's top bit.

import { h } from "./dom.js";

const WIDTH = 128;
const HEIGHT = 64;
const LIT = [214, 240, 255, 255];

export function oled() {
  const attributes = { width: WIDTH, height: HEIGHT, role: "img", "aria-label": "The table's display" };
  return /** @type {HTMLCanvasElement} */ (h("canvas.oled", attributes));
}

/** @param {HTMLCanvasElement} canvas */
export function drawFrame(canvas, frame) {
  const bytes = atob(frame ? frame.pixels : "");
  const image = new ImageData(WIDTH, HEIGHT);
  for (let pixel = 0; pixel < bytes.length * 8; pixel++) {
    if (bytes.charCodeAt(pixel >> 3) & (0x80 >> (pixel & 7))) image.data.set(LIT, pixel * 4);
  }
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(image, 0, 0);
  return canvas;
}
