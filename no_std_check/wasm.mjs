// Runs the workload's WebAssembly build: node wasm.mjs FILE
import { readFileSync } from "node:fs";

const bytes = [];
const host = { put: (byte) => bytes.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
instance.exports.print_hashes();
process.stdout.write(Buffer.from(bytes));
