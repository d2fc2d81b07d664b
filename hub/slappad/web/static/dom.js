// Strings become text nodes, never markup, so a name cannot be anything but text.

/**
 * h("p.big.loud", {title: "Hi"}, "text", node). Keys such as "--size" are CSS variables, and "onclick" listeners.
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  const attributes = parts[0] && parts[0].constructor === Object ? parts.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...present(parts));
  return node;
}

const present = (parts) => parts.flat(Infinity).filter((part) => part !== false && part != null);
const painted = new WeakMap();

/**
 * Rebuild `node` only if `data` has changed, so that animations, focus and held fingers survive other news.
 * @param {Element} node
 * @param {unknown} data
 * @param {() => unknown} build
 */
export function paint(node, data, build) {
  const key = JSON.stringify([data]);
  if (painted.get(node) === key) return;
  painted.set(node, key);
  const children = present([build()]);
  node.textContent = "";
  node.append(...children);
}

/** @type {(node: HTMLElement, text: string) => void} */
export function setText(node, text) {
  paint(node, text, () => text);
  node.hidden = !text;
}

/** @type {(url: URL | string) => Promise<unknown>} */
export function loadStyle(url) {
  return new Promise((onload, onerror) =>
    document.head.append(h("link", { rel: "stylesheet", href: url, onload, onerror })),
  );
}

/** @type {<T>(items: T[]) => T} */
export const last = (items) => items[items.length - 1];
/** An element that the page's HTML always has. */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(slug: string) => string} */
export const words = (slug) => slug.replace(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());
/** @type {<T>(count: number, build: (index: number) => T) => T[]} */
export const times = (count, build) => Array.from({ length: count }, (_, index) => build(index));
/** @type {(seconds: number) => string} */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
