// Calls spherule, whose WebAssembly is in the page as base 64.

const encoded = document.getElementById("wasm")?.textContent ?? "";
const { instance } = await WebAssembly.instantiate(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0)));
const crate = /** @type {Record<string, (number?: number) => number>} */ (instance.exports);

/**
 * Runs one of the functions in `src/lib.rs`, which says what its numbers mean.
 * @param {string} name
 * @param {number[]} numbers
 * @returns {number[]}
 */
export function ask(name, numbers) {
  numbers.forEach((number) => crate.push(number));
  return Array.from({ length: crate[name]() }, () => crate.pop()).reverse();
}
