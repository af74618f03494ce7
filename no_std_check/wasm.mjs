// Runs the workload's WebAssembly build: node wasm.mjs FILE
import { readFileSync } from "node:fs";

/** @type {number[]} */
const bytes = [];
const host = { put: (/** @type {number} */ byte) => bytes.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
/** @type {() => void} */ (instance.exports.print_hashes)();
process.stdout.write(Buffer.from(bytes));
