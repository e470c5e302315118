//! The static page's door: the page's requests, answered within a browser's worker.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

#![cfg(target_family = "wasm")]

use wasm_bindgen::prelude::wasm_bindgen;
use whowins::Budget;
use whowins_json::page::{self, Remark, Request, Route};
use whowins_json::reply::ErrorReply;

/// The user's own machine does the work, more slowly than a server would, and the page can cancel it.
const PATIENCE: u32 = 4;

/// The reply to `body` on `route`, as the server would give it.
#[wasm_bindgen]
pub fn answer(route: &str, body: &str) -> String {
    reply(route, body).unwrap_or_else(|error| whowins_json::to_text(&ErrorReply { error }))
}

fn reply(route: &str, body: &str) -> Result<String, Remark> {
    let route = Route::named(route).ok_or_else(|| Remark::refusal("usage", "there is no such route"))?;
    if body.len() > route.most_bytes() {
        return Err(Remark::refusal("size", "the request is too large"));
    }
    let request = Request::read(body.as_bytes()).map_err(|cause| Remark::refusal("usage", &cause))?;
    let budget = Budget::default().with_timeout(page::USUAL_TIME * PATIENCE).with_memory(page::USUAL_MEMORY);
    page::answer(route, &request, &budget)
}
