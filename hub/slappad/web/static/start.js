// Starts the page, or says that the browser is too old for it. This file alone keeps to what any browser can read.

(function start() {
  var script = /** @type {HTMLElement} */ (document.querySelector("script[data-page]"));
  var selector = script.getAttribute("data-needs");
  // Promise.allSettled came with Chromium 76, so it stands for everything that the TV page uses.
  var isNew = window.Promise && "allSettled" in Promise && "ResizeObserver" in window && "AudioContext" in window;
  var node;
  if (isNew && (!selector || CSS.supports("selector(".concat(selector, ")")))) {
    node = document.createElement("script");
    node.type = "module";
    node.src = script.getAttribute("data-page") || "";
    document.head.appendChild(node);
  } else {
    node = document.createElement("p");
    node.className = "too-old";
    node.textContent = "This browser is too old for this page. It needs ".concat(
      script.getAttribute("data-oldest") || "",
      ".",
    );
    document.body.textContent = "";
    document.body.style.display = "block";
    document.body.appendChild(node);
  }
})();
