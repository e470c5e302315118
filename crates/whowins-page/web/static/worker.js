// Does one task at a time for `engine.js`: loads the engine, or answers a request. A task that fails gives `null`.

import startUnpacker, { unpack } from "./unpack.js";
import start, { answer } from "./whowins.js";

/**
 * A host need not know the type of WebAssembly, so nothing is compiled as it streams.
 * @param {string} name
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`cannot fetch ${name}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function load() {
  const [unpacker, packed] = await Promise.all([download("unpack.wasm"), download("whowins.lzma")]);
  await startUnpacker({ module_or_path: unpacker });
  return { module: await WebAssembly.compile(unpack(packed)) };
}

/** @param {{module?: WebAssembly.Module, route: string, body: string}} task */
async function work({ module, route, body }) {
  if (!module) return load();
  const { memory } = await start({ module_or_path: module });
  return { reply: answer(route, body), bytes: memory.buffer.byteLength };
}

addEventListener("message", async ({ data }) => {
  const done = await work(data).catch((cause) => console.error(cause));
  postMessage(done ?? null);
});
