//! `cargo site [FOLDER]`: builds the page as a folder that any static host can serve.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasm_bindgen_cli_support::Bindgen;
use whowins_budget::{DEEP_STACK, file};
use whowins_page::Engine;

const TARGET: &str = "wasm32-unknown-unknown";
const USAGE: &str = "Usage: cargo site [FOLDER]\n\nBuilds the static page in FOLDER, by default target/site.";

/// A module, and the JavaScript that calls it.
struct Bound {
    wasm: Vec<u8>,
    glue: String,
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("a crate lies two folders below the workspace")
}

fn target_folder() -> Result<PathBuf> {
    Ok(env::var_os("CARGO_TARGET_DIR").map_or_else(|| Ok(workspace().join("target")), std::path::absolute)?)
}

fn rust_flags() -> String {
    let mut flags = vec![
        format!("-Clink-arg=-zstack-size={DEEP_STACK}"),
        // Inlining such a function lengthens every access to its caller's frame, and the code packs worse.
        "-Cllvm-args=-inline-max-stacksize=16".to_owned(),
    ];
    // The places of panics would tell every visitor the builder's folders.
    flags.extend(env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display())));
    flags.join("\x1f")
}

/// Compiles both modules, and gives the folder that they are in.
fn compile() -> Result<PathBuf> {
    let folder = target_folder()?;
    let cargo = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let status = Command::new(cargo)
        .current_dir(workspace())
        .env("CARGO_ENCODED_RUSTFLAGS", rust_flags())
        .args([
            "build",
            "--locked",
            "--profile",
            "wasm",
            "--target",
            TARGET,
            "-p",
            "whowins-wasm",
            "-p",
            "whowins-unpack",
        ])
        .arg("--target-dir")
        .arg(&folder)
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the engine did not compile; it needs `rustup target add {TARGET}`");
    Ok(folder.join(TARGET).join("wasm"))
}

fn bind(module: &Path) -> Result<Bound> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?;
    let mut output = bindgen.generate_output()?;
    Ok(Bound { glue: output.js().to_owned(), wasm: arranged(&output.wasm_mut().emit_wasm())? })
}

/// The module without its names. The copies of one generic function stand together, so that it packs 5% smaller.
fn arranged(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut config = walrus::ModuleConfig::new();
    config.generate_name_section(false).generate_producers_section(false).function_order(|module, functions| {
        functions.sort_by_key(|function| {
            let name = module.funcs.get(function.id()).name.as_deref().unwrap_or_default();
            let without_hash = name.rsplit_once("::h").map_or(name, |(stem, _)| stem);
            (without_hash, function.size())
        });
    });
    Ok(config.parse(wasm)?.emit_wasm())
}

fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut options = LzmaOptions::with_preset(9);
    options.dict_size = u32::try_from(bytes.len().next_power_of_two())?;
    options.nice_len = LzmaOptions::NICE_LEN_MAX;
    // WebAssembly is not aligned, and a whole byte says much about the next.
    (options.lc, options.lp, options.pb) = (8, 0, 0);
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

fn main() -> Result<()> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let folder = match &arguments[..] {
        [] => target_folder()?.join("site"),
        [help] if help == "--help" || help == "-h" => {
            println!("{USAGE}");
            return Ok(());
        }
        [folder] if !folder.to_string_lossy().starts_with('-') => PathBuf::from(folder),
        _ => bail!("{USAGE}"),
    };
    let is_foreign = folder.join("index.html").exists() && !folder.join("whowins.lzma").exists();
    ensure!(!is_foreign, "{} holds another page, so nothing was written; name a new folder", folder.display());

    let modules = compile()?;
    let engine = bind(&modules.join("whowins_wasm.wasm"))?;
    let unpacker = bind(&modules.join("whowins_unpack.wasm"))?;
    let mut files = vec![
        ("whowins.lzma", pack(&engine.wasm)?),
        ("whowins.js", engine.glue.into_bytes()),
        ("unpack.wasm", unpacker.wasm),
        ("unpack.js", unpacker.glue.into_bytes()),
    ];
    files.extend(whowins_page::files(Engine::Workers).map(|own| (own.name, own.text.as_bytes().to_vec())));

    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (name, bytes) in &files {
        let path = folder.join(name);
        file::replace(&path, |out| out.write_all(bytes)).with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("The page is in {}.", folder.display());
    println!("To try it: python3 -m http.server --bind 127.0.0.1 --directory {}", folder.display());
    Ok(())
}
