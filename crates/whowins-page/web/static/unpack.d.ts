// What wasm-bindgen writes for `whowins-unpack`.

export default function start(source: { module_or_path: Uint8Array }): Promise<unknown>;
export function unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
