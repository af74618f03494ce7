// The five figures. Each asks the crate about its handles, and draws the answer.

import { ask } from "./crate.js";
import { Stage } from "./stage.js";

/** @typedef {import("./view.js").View} View */

/** @type {(name: string, value: number[]) => import("./stage.js").Handle[]} */
const sphereHandles = (name, value) => [{ name, value }, { name: `${name}'s radius`, value, kind: "radius" }];

/** @type {(numbers: number[], size: number) => number[][]} */
const chunks = (numbers, size) => Array.from({ length: numbers.length / size }, (_, k) => numbers.slice(k * size, (k + 1) * size));

/** The `k`th of some places that are spread over a box. @type {(k: number) => number[]} */
const scattered = (k) => {
  const [x, y, z] = [0.8192, 0.671, 0.5497].map((step) => (0.5 + step * (k + 1)) % 1);
  return [3.4 * x - 1.7, 0.5 + 2.6 * y, 3 * z - 1.5];
};

function pointAndSphere() {
  const [sphere, point] = [[-0.5, 1.6, 0, 1.4], [1.7, 1.7, -0.8]];
  new Stage("point", (view) => {
    const [distance, radius, isInside] = ask("point", [...sphere, ...point]);
    const verdict = isInside ? "Inside" : "Outside";
    return {
      handles: [{ name: "The point", value: point }, ...sphereHandles("The sphere", sphere)],
      picture: view.sphere(sphere, isInside ? "hot" : "") + view.drop(point) + view.path([sphere, point], "plain") + view.label(point, verdict),
      verdict,
      facts: { "Distance²": distance, "r²": radius },
    };
  });
}

function twoSpheres() {
  const [a, b] = [[1.1, 1.9, 0.3, 1.1], [-0.9, 1.4, 0, 1.3]];
  new Stage("pair", (view) => {
    const [distance, radii, touch, gap, ...rest] = ask("pair", [...a, ...b]);
    const [[point, normal], style] = [chunks(rest, 3), touch ? "hot" : ""];
    const names = view.label(a, "A") + view.label(b, "B");
    return {
      handles: [...sphereHandles("Sphere A", a), ...sphereHandles("Sphere B", b)],
      picture: view.sphere(a, style) + view.sphere(b, style) + view.path([a, b], "plain thin") + (touch ? view.arrow(point, normal) : "") + names,
      verdict: touch ? "Touching" : "Apart",
      facts: { Distance: distance, "r₁ + r₂": radii, [touch ? "Depth" : "Gap"]: Math.abs(gap), Normal: normal },
    };
  });
}

/** Each target's numbers, and how to draw them. @type {Record<string, [number[], (view: View, numbers: number[]) => string]>} */
const TARGETS = {
  sphere: [[0.5, 1.4, 0, 1.1], (view, sphere) => view.sphere(sphere)],
  box: [
    [-0.3, 0, -0.9, 1.3, 2.2, 0.9],
    (view, [x0, y0, z0, x1, y1, z1]) => {
      const rim = [[x0, z0], [x1, z0], [x1, z1], [x0, z1], [x0, z0]];
      const ends = [y0, y1].map((y) => view.path(rim.map(([x, z]) => [x, y, z]), "solid"));
      return ends.join("") + rim.map(([x, z]) => view.path([[x, y0, z], [x, y1, z]], "")).join("");
    },
  ],
  capsule: [
    [0.3, 0.8, 0.6, 0.7, 2.4, -0.6, 0.6],
    (view, numbers) => {
      const [[a, b], radius] = [chunks(numbers, 3), numbers[6]];
      return [a, b].map((end) => view.drop(end, radius) + view.ring(end, radius, "thin")).join("") + view.capsule(a, b, radius, "solid");
    },
  ],
  triangle: [
    [0.2, 0.3, 1.6, 1.4, 0.5, -1.4, 0.2, 3, 0],
    (view, numbers) => {
      const corners = chunks(numbers, 3);
      return corners.map((corner) => view.drop(corner)).join("") + view.path([...corners, corners[0]], "solid");
    },
  ],
};

function cast() {
  const [start, end] = [[-2.7, 2.2, 0.3], [2.8, 1, -0.3]];
  const chosen = (/** @type {string} */ name) => /** @type {HTMLSelectElement} */ (stage.find(`[name=${name}]`)).value;
  /** @type {Stage} */
  const stage = new Stage("cast", (view) => {
    const [radius, [target, drawn]] = [chosen("mover") === "ball" ? 0.4 : 0, TARGETS[chosen("target")]];
    const [time, ...rest] = ask("cast", [...start, radius, ...end, ...target]);
    const [point, normal, center] = chunks(rest, 3);
    const ends = view.sphere([...start, radius], "plain") + view.drop(end) + view.label(start, "Start") + view.label(end, "End");
    const hit = point && view.path([center, end], "plain thin dashed") + view.sphere([...center, radius], "hot") + view.arrow(point, normal);
    return {
      handles: [{ name: "The start", value: start }, { name: "The end", value: end }],
      picture: drawn(view, target) + view.path([start, center ?? end], "plain") + (hit ?? "") + ends,
      verdict: point ? (time > 0 ? "Hit" : "Hit at the start") : "Miss",
      facts: { Time: time ?? "none", Point: point ?? "none", Normal: normal ?? "none" },
    };
  });
  stage.find(".controls").addEventListener("change", () => stage.draw());
}

function bounds() {
  let made = 8;
  const newPoint = () => scattered(made++);
  const points = Array.from({ length: 7 }, newPoint);
  /** @type {Stage} */
  const stage = new Stage("bounds", (view) => {
    const numbers = ask("bounds", points.flat());
    const [[smallest, rough], support] = [chunks(numbers.slice(0, 8), 4), numbers.slice(8)];
    const names = points.map((point, k) => view.drop(point) + view.label(point, `${k + 1}`));
    stage.find("[name=remove]").textContent = `Remove point ${stage.chosen + 1}`;
    stage.find("[name=remove]").toggleAttribute("disabled", points.length === 1);
    return {
      handles: points.map((value, k) => ({ name: `Point ${k + 1}`, value, kind: support.includes(k) ? "support" : "" })),
      picture: view.circle(rough, rough[3], "plain thin dashed") + view.sphere(smallest) + names.join(""),
      verdict: `Held by ${support.length} of ${points.length}`,
      facts: {
        "Smallest radius": smallest[3],
        "Its centre": smallest.slice(0, 3),
        "Its points": support.map((k) => k + 1).sort((a, b) => a - b).join(", "),
        "Rough radius": rough[3],
      },
    };
  });
  stage.find("[name=add]").addEventListener("click", () => {
    stage.chosen = points.push(newPoint()) - 1;
    stage.draw();
  });
  stage.find("[name=remove]").addEventListener("click", () => {
    points.splice(stage.chosen, 1);
    stage.chosen = Math.min(stage.chosen, points.length - 1);
    stage.draw();
  });
}

function broadPhase() {
  const rod = (/** @type {number} */ k) => [0.2 * Math.cos(2 * k), 0.12 * Math.sin(5 * k), 0.2 * Math.sin(2 * k)];
  const objects = Array.from({ length: 30 }, (_, k) => {
    const [x, z] = [(k % 6) - 2.5 + 0.36 * Math.sin(k * k), Math.floor(k / 6) * 1.1 - 2.2 + 0.36 * Math.cos(3 * k * k)];
    return [x, 0.7 + 0.15 * Math.sin(k), z, ...rod(k)];
  });
  const stage = new Stage("broad", (view) => {
    const numbers = ask("broad", objects.flat());
    const spheres = chunks(numbers.slice(0, 16 * objects.length), 16).map((own) => chunks(own, 4));
    const pairs = chunks(numbers.slice(16 * objects.length), 3);
    const [all, collisions] = [(objects.length * (objects.length - 1)) / 2, pairs.filter(([, , touch]) => touch)];
    const drawn = spheres.map(([bound, ...parts], k) => {
      const isTested = pairs.some(([i, j]) => i === k || j === k);
      const outline = view.circle(bound, bound[3], isTested ? "hot solid" : "thin dashed");
      return { depth: view.project(bound)[2], svg: view.drop(bound) + outline + parts.map((part) => view.circle(part, part[3], "opaque")).join("") };
    });
    const links = pairs.map(([i, j]) => view.path([objects[i], objects[j]], "hot bold"));
    const crosses = collisions.map(([i, j]) => view.cross([0, 1, 2].map((axis) => (objects[i][axis] + objects[j][axis]) / 2)));
    return {
      handles: objects.map((value, k) => ({ name: `Object ${k + 1}`, value, kind: "object" })),
      picture: [...drawn.sort((a, b) => b.depth - a.depth).map(({ svg }) => svg), ...links, ...crosses].join(""),
      verdict: `${all - pairs.length} exact tests saved`,
      facts: { "All pairs": `${all}`, "Bounds that touch": `${pairs.length}`, "Real collisions": `${collisions.length}` },
    };
  });
  // From higher up, fewer objects hide each other.
  stage.view.tilt = 0.8;
}

for (const figure of [pointAndSphere, twoSpheres, cast, bounds, broadPhase]) figure();
