// One figure's place on the page: its view, its handles, and the mouse, touch and keys that move them.

import { REACH, View, moved } from "./view.js";

/**
 * @typedef {object} Handle
 * @property {string} name
 * @property {number[]} value It starts with a position. A sphere's radius comes next.
 * @property {string} [kind] "radius" changes the radius, and not the position. Any other only changes the look.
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
 * Calls `move` with each drag of an element, or press of a key on it, in pixels to the right, up, and into the screen.
 * @param {HTMLElement | SVGElement} element
 * @param {(by: number[]) => void} move
 */
function onMove(element, move) {
  const events = /** @type {HTMLElement} */ (element);
  /** @type {PointerEvent | undefined} */
  let last;
  events.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      element.setPointerCapture(event.pointerId);
      last = event;
    }
  });
  events.addEventListener("pointermove", (event) => {
    if (last?.pointerId === event.pointerId && element.hasPointerCapture(event.pointerId)) {
      move([event.clientX - last.clientX, last.clientY - event.clientY, 0]);
      last = event;
    }
  });
  events.addEventListener("keydown", (event) => {
    const by = KEYS[event.key];
    if (by && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      move(by.map((sign) => sign * 6));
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
    onMove(this.find("svg"), ([right, up]) => {
      this.view.turn -= right / 120;
      this.view.tilt = clamped(this.view.tilt - up / 120, 0.05, 1.2);
      this.draw();
    });
    new ResizeObserver(() => this.draw()).observe(this.box);
  }

  /** @param {string} selector */
  find(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(`#${this.id} ${selector}`));
  }

  /** @param {Handle} handle @param {number[]} pixels */
  move({ value, kind }, pixels) {
    const by = pixels.map((length) => length / this.view.scale);
    if (kind === "radius") {
      // The handle is up and to the right of the centre.
      value[3] = clamped(value[3] + (by[0] + by[1]) * Math.SQRT1_2, 0.5, 2.2);
    } else {
      const [x, y, z] = Object.values(this.view.axes).reduce((point, axis, k) => moved(point, axis, by[k]), value);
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
      button.style.zIndex = index === this.chosen ? "1" : "";
      button.className = `handle ${kind}`;
      button.ariaLabel = `${name}: ${(kind === "radius" ? [value[3]] : value.slice(0, 3)).map(decimal).join(", ")}`;
      button.value = value.join(" ");
    });
  }

  /** @param {number} index */
  newButton(index) {
    const button = this.box.appendChild(document.createElement("button"));
    onMove(button, (pixels) => this.move(this.handles[index], pixels));
    for (const type of ["focus", "pointerdown"]) {
      button.addEventListener(type, () => {
        this.chosen = index;
        this.draw();
      });
    }
    return button;
  }
}
