//! x
#![cfg(target_family = "wasm")]
use wasm_bindgen::prelude::*;
use whowins_json::page::*;
/// x
#[wasm_bindgen]
pub fn answer(route: &str, body: &str) -> String {
    let b = whowins::Budget::default().with_memory(1<<28);
    if route == "judge" { return whowins::Game::parse(body).unwrap().judge(body.as_bytes(), &b).unwrap().output; }
    if route == "examples" { return examples(); }
    whowins_json::page::answer(Route::named(route).unwrap(), &Request::read(body.as_bytes()).unwrap(), &b).unwrap_or_else(|e| whowins_json::to_text(&e))
}
