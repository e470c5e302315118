//! Unpacks the static page's engine. LZMA makes it a third smaller than the gzip of a host would, and no browser has it.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

#![cfg(target_family = "wasm")]

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Damaged bytes may ask for any size of dictionary.
const MOST_KIB: u32 = 64 << 10;

/// What a `.lzma` file holds.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    LzmaReader::new_mem_limit(packed, MOST_KIB, None)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
