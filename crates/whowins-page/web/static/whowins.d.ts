// What wasm-bindgen writes for `whowins-wasm`.

export default function start(source: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
export function answer(route: string, body: string): string;
