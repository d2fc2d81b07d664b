// A double click or a double tap on a button is one press. Its second half would land on whatever has taken the
// button's place: a pad, or the answer to "Are you sure?".

const DOUBLE_MS = 500;
const NEAR_PX = 40;

export function ignoreDoubleTaps() {
  /** @type {MouseEvent | null} */
  let first = null;
  let isTouch = false;
  const isSecond = (event) =>
    first !== null &&
    event.timeStamp - first.timeStamp < DOUBLE_MS &&
    Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < NEAR_PX;
  const onDown = (event) => {
    isTouch = event.pointerType !== "mouse";
    if (isSecond(event)) event.stopPropagation();
  };
  const onClick = (event) => {
    // A key, or a script, makes a click with no count.
    if (event.detail === 0) return;
    // The system counts a mouse's clicks, at the speed that its user chose. Safari does not count taps.
    if (isTouch ? isSecond(event) : first !== null && event.detail > 1) {
      event.preventDefault();
      event.stopPropagation();
    } else first = event.target.closest("button") && event;
  };
  addEventListener("pointerdown", onDown, true);
  addEventListener("click", onClick, true);
}
