// Carries requests to `whowins serve`. The static page has another file of this name.

/**
 * The reply to one request. It rejects once `signal` is aborted, and the server then stops its work.
 * @param {string} route
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {Promise<unknown>}
 */
export async function send(route, body, signal) {
  const headers = { "content-type": "application/json" };
  try {
    return await (await fetch(`api/${route}`, { method: "POST", headers, body, signal })).json();
  } catch {
    signal.throwIfAborted();
    return { error: { kind: "offline", message: "" } };
  }
}
