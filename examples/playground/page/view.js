// An orthographic view of a floor, with y up. It turns points into pixels, and shapes into SVG.

/** @typedef {number[]} Point x, y and z. */

/** The floor reaches this far to each side of the origin. */
export const REACH = 3;

/** @type {(from: Point, direction: Point, length: number) => Point} */
export const moved = (from, direction, length) => direction.map((step, axis) => from[axis] + step * length);

export class View {
  turn = 0.5;
  tilt = 0.4;
  width = 1;
  height = 1;

  /** Pixels to a unit of length. */
  get scale() {
    return this.width / (3 * REACH);
  }

  /** The directions across the screen, up it, and into it. */
  get axes() {
    const [sin, cos, rise, run] = [Math.sin(this.turn), Math.cos(this.turn), Math.sin(this.tilt), Math.cos(this.tilt)];
    return { right: [cos, 0, -sin], up: [-sin * rise, run, -cos * rise], away: [-sin * run, -rise, -cos * run] };
  }

  /** @param {Point} point @returns {number[]} Its pixel, and its depth. */
  project([x, y, z]) {
    const [across, up, depth] = Object.values(this.axes).map((axis) => axis[0] * x + axis[1] * (y - 1.3) + axis[2] * z);
    return [this.width / 2 + across * this.scale, this.height / 2 - up * this.scale, depth];
  }

  /** @param {Point[]} points @param {string} style */
  path(points, style) {
    return `<polyline class="${style}" points="${points.map((point) => this.project(point).slice(0, 2)).join(" ")}"/>`;
  }

  /** @param {Point} center @param {number} radius @param {string} style @param {number} [squash] Its height over its width. */
  circle(center, radius, style, squash = 1) {
    const [[x, y], size] = [this.project(center), radius * this.scale];
    return `<ellipse class="${style}" cx="${x}" cy="${y}" rx="${size}" ry="${size * squash}"/>`;
  }

  /** A level circle. @param {Point} center @param {number} radius @param {string} style */
  ring(center, radius, style) {
    return this.circle(center, radius, style, Math.sin(this.tilt));
  }

  /** A line down to the floor, and a shadow there. @param {Point} point @param {number} [radius] */
  drop(point, radius = 0) {
    const foot = [point[0], 0, point[2]];
    return this.ring(foot, radius, "shadow") + this.path([point, foot], "drop") + this.ring(foot, 0.06, "foot");
  }

  /** @param {number[]} sphere Its centre and its radius. @param {string} [style] */
  sphere(sphere, style = "") {
    const radius = sphere[3];
    return this.drop(sphere, radius) + this.circle(sphere, radius, `solid ${style}`) + this.ring(sphere, radius, `thin ${style}`);
  }

  /** @param {Point} a @param {Point} b @param {number} radius @param {string} style */
  capsule(a, b, radius, style) {
    const [[x0, y0], [x1, y1], size] = [this.project(a), this.project(b), radius * this.scale];
    const [length, angle] = [Math.hypot(x1 - x0, y1 - y0), (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI];
    return `<rect class="${style}" transform="translate(${x0} ${y0}) rotate(${angle})" x="${-size}" y="${-size}"
      width="${length + 2 * size}" height="${2 * size}" rx="${size}"/>`;
  }

  /** @param {Point} from @param {Point} direction */
  arrow(from, direction) {
    const to = moved(from, direction, 1.3);
    const [[x0, y0], [x1, y1]] = [this.project(from), this.project(to)];
    const angle = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
    const head = `<path class="hot bold" transform="translate(${x1} ${y1}) rotate(${angle})" d="M-8 -5L0 0L-8 5"/>`;
    return this.path([from, to], "hot bold") + head + this.circle(from, 0.06, "hot opaque");
  }

  /** @param {Point} point */
  cross(point) {
    const [x, y] = this.project(point);
    return `<path class="plain bold" d="M${x - 6} ${y - 6}l12 12m0 -12l-12 12"/>`;
  }

  /** A caption above a point. @param {Point} point @param {string} words */
  label(point, words) {
    const [x, y] = this.project(point);
    return `<text x="${x}" y="${y - 14}">${words}</text>`;
  }

  floor() {
    const lines = Array.from({ length: 2 * REACH + 1 }, (_, k) => k - REACH);
    const across = lines.map((z) => this.path([[-REACH, 0, z], [REACH, 0, z]], "grid"));
    return across.join("") + lines.map((x) => this.path([[x, 0, -REACH], [x, 0, REACH]], "grid")).join("");
  }
}
