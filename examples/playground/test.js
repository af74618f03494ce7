// Drives the built page in Chromium, and checks its answers by plain arithmetic: node test.js [FOLDER FOR SCREENSHOTS]
//
// CHROMIUM names the browser, if that is not `chromium` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{values: number[][], verdict: string, facts: Record<string, number[]>, choices: string[]}} Figure */

/** @type {(a: number[], b: number[], t: number) => number[]} */
const between = (a, b, t) => [0, 1, 2].map((k) => a[k] + (b[k] - a[k]) * t);
/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
/** @type {(from: number[], to: number[]) => number[]} */
const direction = (from, to) => [0, 1, 2].map((k) => (to[k] - from[k]) / distance(from, to));

/** The page shows two decimals. @param {number[]} shown @param {number[]} expected */
function assertShown(shown, expected, tolerance = 0.006) {
  assert.ok(shown.length === expected.length && shown.every((x, k) => Math.abs(x - expected[k]) < tolerance), `${shown} for ${expected}`);
}

/** Where a convex function is least from 0 to 1, by ternary search. @param {(t: number) => number} cost */
function least(cost) {
  let [low, high] = [0, 1];
  for (let round = 0; round < 40; round++) {
    const third = (high - low) / 3;
    [low, high] = cost(low + third) < cost(high - third) ? [low, high - third] : [low + third, high];
  }
  return low;
}

/** @type {(a: number[], b: number[], p: number[]) => number[]} */
const onSegment = (a, b, p) => between(a, b, least((t) => distance(between(a, b, t), p)));

/** Each target's radius, and the point of its core that is nearest to another. @type {Record<string, [number, (p: number[]) => number[]]>} */
const TARGETS = {
  sphere: [1.1, () => [0.5, 1.4, 0]],
  box: [0, (p) => [0, 1, 2].map((k) => Math.min(Math.max(p[k], [-0.3, 0, -0.9][k]), [1.3, 2.2, 0.9][k]))],
  capsule: [0.6, (p) => onSegment([0.3, 0.8, 0.6], [0.7, 2.4, -0.6], p)],
  triangle: [
    0,
    (p) => {
      const at = (/** @type {number} */ t) => onSegment(between([0.2, 0.3, 1.6], [0.2, 3, 0], t), between([1.4, 0.5, -1.4], [0.2, 3, 0], t), p);
      return at(least((t) => distance(at(t), p)));
    },
  ],
};

/** @type {Record<string, (figure: Figure) => void>} */
const CHECKS = {
  point({ values: [point, sphere], verdict, facts }) {
    assertShown([...facts["Distance²"], ...facts["r²"]], [distance(point, sphere) ** 2, sphere[3] ** 2]);
    assert.equal(verdict, distance(point, sphere) <= sphere[3] ? "Inside" : "Outside");
  },
  pair({ values: [a, , b], verdict, facts }) {
    const gap = distance(a, b) - a[3] - b[3];
    assert.equal(verdict, gap > 0 ? "Apart" : "Touching");
    assertShown(Object.values(facts).flat(), [distance(a, b), a[3] + b[3], Math.abs(gap), ...direction(b, a)]);
  },
  cast({ values: [start, end], verdict, facts, choices: [mover, target] }) {
    const [[thickness, nearest], radius] = [TARGETS[target], mover === "ball" ? 0.4 : 0];
    const gap = (/** @type {number} */ t) => distance(between(start, end, t), nearest(between(start, end, t))) - thickness - radius - 1e-4;
    let [early, late] = [0, least(gap)];
    assert.equal(verdict, gap(0) <= 0 ? "Hit at the start" : gap(late) <= 0 ? "Hit" : "Miss");
    if (verdict !== "Hit") return;
    for (let round = 0; round < 30; round++) [early, late] = gap((early + late) / 2) > 0 ? [(early + late) / 2, late] : [early, (early + late) / 2];
    const center = between(start, end, early);
    const normal = direction(nearest(center), center);
    assertShown([...facts.Time, ...facts.Point], [early, ...center.map((x, k) => x - normal[k] * radius)], 0.01);
    assertShown(facts.Normal, normal, 0.03);
  },
  bounds({ values: points, facts }) {
    // Bădoiu and Clarkson's method: step towards the farthest point, by less each time.
    const farthest = (/** @type {number[]} */ from) => points.reduce((a, b) => (distance(b, from) > distance(a, from) ? b : a));
    let center = points[0];
    for (let round = 2; round < 20000; round++) center = between(center, farthest(center), 1 / round);
    const radius = distance(center, farthest(center));
    assertShown([...facts["Smallest radius"], ...facts["Its centre"]], [radius, ...center], 0.02);
    for (const number of facts["Its points"]) assertShown([distance(points[number - 1], center)], [radius], 0.02);
    assert.ok(facts["Rough radius"][0] >= facts["Smallest radius"][0] && facts["Rough radius"][0] <= 2 * radius + 0.01);
  },
  broad({ values: objects, verdict, facts }) {
    const pairs = objects.flatMap((a, i) => objects.slice(0, i).map((b) => [a, b]));
    const reach = (/** @type {number[]} */ rod) => Math.hypot(...rod.slice(3)) + 0.14;
    const beads = (/** @type {number[]} */ rod) => [-1, 0, 1].map((along) => [0, 1, 2].map((k) => rod[k] + along * rod[3 + k]));
    const near = pairs.filter(([a, b]) => distance(a, b) <= reach(a) + reach(b));
    const hits = pairs.filter(([a, b]) => beads(a).some((p) => beads(b).some((q) => distance(p, q) <= 0.28)));
    assert.deepEqual(Object.values(facts).flat(), [pairs.length, near.length, hits.length]);
    assert.equal(verdict, `${pairs.length - near.length} exact tests saved`);
  },
};

/** Reads a figure as the page shows it, and checks it. @param {Page} page @param {string} id */
async function checked(page, id) {
  const figure = await page.locator(`#${id}`).evaluate((section) => {
    const numbers = (/** @type {Element | null} */ text) => `${text?.textContent}`.replaceAll("−", "-").split(",").map(Number);
    return {
      values: [...section.querySelectorAll("button")].filter(({ value }) => value).map(({ value }) => value.split(" ").map(Number)),
      verdict: `${section.querySelector(".verdict")?.textContent}`,
      facts: Object.fromEntries([...section.querySelectorAll("dt")].map((name) => [name.textContent, numbers(name.nextElementSibling)])),
      choices: [...section.querySelectorAll("select")].map(({ value }) => value),
    };
  });
  CHECKS[id](figure);
  return figure;
}

/** Drags by some pixels, with a finger or the mouse. @param {Page} page @param {boolean} isTouch @param {number[]} from @param {number[]} by */
async function drag(page, isTouch, [x, y], [dx, dy]) {
  if (isTouch) {
    const device = await page.context().newCDPSession(page);
    await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    for (const t of [0.5, 1]) await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + dx * t, y: y + dy * t }] });
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await device.detach();
  } else {
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + dx, y + dy, { steps: 2 });
    await page.mouse.up();
  }
}

/** @param {import("playwright-core").Locator} element */
async function middleOf(element) {
  const { x, y, width, height } = (await element.boundingBox()) ?? assert.fail("it is not shown");
  return [x + width / 2, y + height / 2];
}

/** Drags the handles, turns the view and presses keys. @param {Page} page @param {boolean} isTouch @param {string} id */
async function exercise(page, isTouch, id) {
  const [handles, view, verdicts] = [page.locator(`#${id} .handle`), page.locator(`#${id} svg`), new Set()];
  await view.scrollIntoViewIfNeeded();
  const { x, y, width } = (await view.boundingBox()) ?? assert.fail("there is no view");
  let before = await checked(page, id);
  verdicts.add(before.verdict);
  for (let k = 0; k < 12; k++) {
    const handle = handles.nth(Math.floor(k / 2) % before.values.length);
    // Each handle goes to near the middle of the view, and then out towards its rim.
    const [from, middle, reach] = [await middleOf(handle), await middleOf(view), width * (k % 2 ? 0.3 : 0.02)];
    const to = [middle[0] + reach * Math.cos(k), middle[1] - reach * Math.abs(Math.sin(k))];
    await drag(page, isTouch, from, [to[0] - from[0], to[1] - from[1]]);
    const after = await checked(page, id);
    if (k === 0) assert.notDeepEqual(after.values, before.values);
    verdicts.add((before = after).verdict);
  }
  assert.ok(verdicts.size > 1, `${id} always said ${[...verdicts]}`);

  const picture = await view.innerHTML();
  await drag(page, isTouch, [x + 4, y + 60], [50, 0]);
  assert.notEqual(await view.innerHTML(), picture);
  assert.deepEqual((await checked(page, id)).values, before.values);

  await view.focus();
  for (const key of ["Tab", "ArrowRight", "ArrowUp", "PageUp"]) await page.keyboard.press(key);
  assert.notDeepEqual((await checked(page, id)).values[0], before.values[0]);
  const source = readFileSync(new URL(`src/figures/${id}.rs`, import.meta.url), "utf8");
  assert.equal(await page.locator(`#${id} pre`).textContent(), source.split("\n").slice(2).join("\n").trimEnd());
}

/** @param {Page} page */
async function useTheControls(page) {
  for (const mover of ["ray", "ball"]) {
    for (const target of Object.keys(TARGETS)) {
      await page.selectOption("[name=mover]", mover);
      await page.selectOption("[name=target]", target);
      assert.equal((await checked(page, "cast")).verdict, "Hit");
    }
  }
  await page.click("[name=add]");
  for (let count = 8; count >= 1; count--) {
    assert.equal((await checked(page, "bounds")).values.length, count);
    if (count > 1) await page.click("[name=remove]");
  }
  assert.ok(await page.isDisabled("[name=remove]"));
}

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const [url, folder] = [new URL("../../target/playground.html", import.meta.url).href, process.argv[2]];
try {
  for (const [device, width] of Object.entries({ desktop: 1100, phone: 375 })) {
    const isTouch = device === "phone";
    const page = await browser.newPage({ viewport: { width, height: 800 }, hasTouch: isTouch, isMobile: isTouch });
    /** @type {string[]} */
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => request.url() === url || complaints.push(`it asked for ${request.url()}`));
    const open = () => page.goto(url).then(() => page.waitForSelector("#broad .handle"));
    await open();

    const backgrounds = new Set();
    for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
      await page.emulateMedia({ colorScheme });
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
      for (const id of folder ? Object.keys(CHECKS) : []) {
        await page.locator(`#${id}`).screenshot({ path: `${folder}/${id}-${device}-${colorScheme}.png` });
      }
    }
    assert.equal(backgrounds.size, 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);

    await useTheControls(page);
    await open();
    for (const id of Object.keys(CHECKS)) await exercise(page, isTouch, id);
    assert.deepEqual(complaints, []);
    console.log(`${device}: every figure gave the right answers`);
  }
} finally {
  await browser.close();
}
