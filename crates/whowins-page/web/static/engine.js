// Carries requests to workers that run the engine as WebAssembly. A worker cannot be told to stop, so it is ended.

/** How many workers are kept when they have nothing to do. */
const MOST_IDLE = 3;
/** WebAssembly never gives memory back, so a worker that has grown past this many bytes is not kept. */
const MOST_BYTES = 96 << 20;

/** @type {Worker[]} */
const idle = [];
/** @type {Promise<WebAssembly.Module> | null} */
let loading = null;

const newWorker = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });

/**
 * Gives a worker one task, and ends it if that fails or is cancelled.
 * @param {Worker} worker
 * @param {object} task
 * @param {AbortSignal} [signal]
 * @returns {Promise<{module: WebAssembly.Module, reply: string, bytes: number}>}
 */
function run(worker, task, signal) {
  return new Promise((resolve, reject) => {
    const fail = () => {
      worker.terminate();
      reject(new Error("the worker has ended"));
    };
    signal?.addEventListener("abort", fail);
    worker.onerror = fail;
    worker.onmessage = ({ data }) => {
      signal?.removeEventListener("abort", fail);
      if (data) resolve(data);
      else fail();
    };
    worker.postMessage(task);
  });
}

/** The engine is fetched and compiled once, for all workers. */
async function load() {
  const worker = newWorker();
  const { module } = await run(worker, {});
  idle.push(worker);
  return module;
}

/**
 * The reply to one request. It rejects once `signal` is aborted, and the work then stops.
 * @param {string} route
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {Promise<unknown>}
 */
export async function send(route, body, signal) {
  loading ??= load();
  const module = await loading.catch(() => null);
  if (!module) loading = null;
  signal.throwIfAborted();
  if (!module) return { error: { kind: "unloaded", message: "" } };

  const worker = idle.pop() ?? newWorker();
  const done = await run(worker, { module, route, body }, signal).catch(() => null);
  if (done && done.bytes <= MOST_BYTES && idle.length < MOST_IDLE) idle.push(worker);
  else worker.terminate();
  signal.throwIfAborted();
  return done ? JSON.parse(done.reply) : { error: { kind: "crashed", message: "" } };
}
