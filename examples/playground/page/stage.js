// One figure's place on the page: its view, its handles, and the mouse, touch and keys that move them.

import { REACH, View, moved } from "./view.js";

/**
 * @typedef {object} Handle
 * @property {string} name
 * @property {number[]} value It starts with a position. A sphere's radius comes next.
 * @property {string} [kind] "radius" changes the radius, and "object" moves along the floor. Any other only changes the look.
 *
 * @typedef {object} Answer
 * @property {Handle[]} handles
 * @property {string} picture SVG.
 * @property {string} verdict
 * @property {Record<string, string | number | number[]>} facts
 */

/** Each key's move to the right, up, and into the screen. @type {Record<string, number[] | undefined>} */
const KEYS = {
  ArrowRight: [1, 0, 0],
  ArrowLeft: [-1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, 1],
  PageDown: [0, 0, -1],
};

/** @type {(value: number, low: number, high: number) => number} */
const clamped = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(number: number) => string} */
const decimal = (number) => number.toFixed(2).replace(/^-(?=0\.00$)/, "").replace("-", "−");

/**
 * Calls `begin` when a drag of an element or a press of a key on it starts. That gives a function, which is told the whole
 * move so far, in pixels to the right, up, and into the screen.
 * @param {HTMLElement} element
 * @param {(press?: PointerEvent) => (by: number[]) => void} begin
 */
function onMove(element, begin) {
  /** @type {{start: PointerEvent, move: (by: number[]) => void} | undefined} */
  let drag;
  element.addEventListener("pointerdown", (start) => {
    if (start.button === 0) {
      element.setPointerCapture(start.pointerId);
      drag = { start, move: begin(start) };
    }
  });
  element.addEventListener("pointermove", (event) => {
    if (drag?.start.pointerId === event.pointerId && element.hasPointerCapture(event.pointerId)) {
      drag.move([event.clientX - drag.start.clientX, drag.start.clientY - event.clientY, 0]);
    }
  });
  // The browser has taken the drag for a scroll of the page.
  element.addEventListener("pointercancel", () => drag?.move([0, 0, 0]));
  element.addEventListener("keydown", (event) => {
    const by = KEYS[event.key];
    if (by && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      begin()(by.map((sign) => sign * 6));
    }
  });
}

export class Stage {
  view = new View();
  /** @type {Handle[]} */
  handles = [];
  /** @type {HTMLButtonElement[]} */
  buttons = [];
  /** The position in `handles` of the one that was used last. */
  chosen = 0;

  /** @param {string} id @param {(view: View) => Answer} answer */
  constructor(id, answer) {
    this.id = id;
    this.answer = answer;
    this.box = this.find(".stage");
    this.box.innerHTML = `<svg tabindex="0" role="application" aria-label="The view. The arrows turn it."></svg>`;
    onMove(this.find("svg"), () => {
      const { turn, tilt } = this.view;
      return ([right, up]) => {
        this.view.turn = turn - right / 120;
        this.view.tilt = clamped(tilt - up / 120, 0.15, 1.2);
        this.draw();
      };
    });
    new ResizeObserver(() => this.draw()).observe(this.box);
  }

  /** @param {string} selector */
  find(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(`#${this.id} ${selector}`));
  }

  /** @param {Handle} handle @param {number[]} start Its value when the move began. @param {number[]} pixels */
  move({ value, kind }, start, pixels) {
    const by = pixels.map((length) => length / this.view.scale);
    if (kind === "radius") {
      // The handle is up and to the right of the centre.
      value[3] = clamped(start[3] + (by[0] + by[1]) * Math.SQRT1_2, 0.5, 2.2);
    } else {
      // An object also goes as far into the screen as keeps it level, so that it meets the others.
      if (kind === "object") by[2] = by[1] / Math.tan(this.view.tilt);
      const [x, y, z] = Object.values(this.view.axes).reduce((point, axis, k) => moved(point, axis, by[k]), start);
      value.splice(0, 3, clamped(x, -REACH, REACH), clamped(y, 0, REACH + 0.5), clamped(z, -REACH, REACH));
    }
    this.draw();
  }

  draw() {
    const { view } = this;
    [view.width, view.height] = [this.box.clientWidth, this.box.clientHeight];
    const { handles, picture, verdict, facts } = this.answer(view);
    this.find("svg").innerHTML = view.floor() + picture;
    this.placeHandles(handles);
    // A screen reader says this aloud each time that it is set.
    if (this.find(".verdict").textContent !== verdict) this.find(".verdict").textContent = verdict;
    const rows = Object.entries(facts).map(([name, fact]) => {
      const text = typeof fact === "string" ? fact : [fact].flat().map(decimal).join(", ");
      return `<dt>${name}</dt><dd>${text}</dd>`;
    });
    this.find("dl").innerHTML = rows.join("");
  }

  /** Keeps one button for each handle, so that the focus and a drag outlast a redrawing. @param {Handle[]} handles */
  placeHandles(handles) {
    this.handles = handles;
    this.buttons.splice(handles.length).forEach((button) => button.remove());
    handles.forEach(({ name, value, kind = "" }, index) => {
      const button = (this.buttons[index] ??= this.newButton(index));
      const [x, y] = this.view.project(value);
      const offset = kind === "radius" ? value[3] * this.view.scale * Math.SQRT1_2 : 0;
      // A handle stays in reach, even if the view has turned its point out of sight.
      button.style.left = `${clamped(x + offset, 20, this.view.width - 20)}px`;
      button.style.top = `${clamped(y - offset, 20, this.view.height - 20)}px`;
      button.className = `handle ${kind}`;
      button.ariaLabel = `${name}: ${(kind === "radius" ? [value[3]] : value.slice(0, 3)).map(decimal).join(", ")}`;
      button.value = value.join(" ");
    });
  }

  /** The handle whose middle is nearest to a press, since the buttons can overlap. @param {PointerEvent} press */
  nearestTo(press) {
    const distances = this.buttons.map((button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return Math.hypot(x + width / 2 - press.clientX, y + height / 2 - press.clientY);
    });
    return distances.indexOf(Math.min(...distances));
  }

  /** @param {number} index */
  newButton(index) {
    const button = this.box.appendChild(document.createElement("button"));
    onMove(button, (press) => {
      this.chosen = press ? this.nearestTo(press) : index;
      const handle = this.handles[this.chosen];
      const start = [...handle.value];
      this.draw();
      return (pixels) => this.move(handle, start, pixels);
    });
    // A click that no pointer made is a press of Enter or Space.
    button.addEventListener("click", ({ detail }) => {
      this.chosen = detail ? this.chosen : index;
      this.buttons[this.chosen].focus();
      this.draw();
    });
    return button;
  }
}
