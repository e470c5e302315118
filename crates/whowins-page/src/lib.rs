//! The files of the page, for `whowins serve` and for the static page. The two differ only in `engine.js`, and in what
//! that starts.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

/// One file of the page.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// What the page calls it. All lie in one folder.
    pub name: &'static str,
    /// Its contents.
    pub text: &'static str,
}

/// Where the page's requests are answered.
#[derive(Clone, Copy, Debug)]
pub enum Engine {
    /// By `whowins serve`.
    Server,
    /// By WebAssembly in the browser's workers.
    Workers,
}

macro_rules! file {
    ($folder:literal, $name:literal) => {
        File { name: $name, text: include_str!(concat!("../web/", $folder, $name)) }
    };
}

const SHARED: &[File] = &[
    file!("", "index.html"),
    file!("", "style.css"),
    file!("", "icon.svg"),
    file!("src/", "address.js"),
    file!("src/", "api.js"),
    file!("src/", "board.js"),
    file!("src/", "dom.js"),
    file!("src/", "editor.js"),
    file!("src/", "fields.js"),
    file!("src/", "help.js"),
    file!("src/", "main.js"),
    file!("src/", "picture.js"),
    file!("src/", "play.js"),
    file!("src/", "remarks.js"),
    file!("src/", "shelf.js"),
    file!("src/", "texts.js"),
    file!("src/", "theorem.js"),
    file!("src/", "words.js"),
];
const SERVER: &[File] = &[file!("src/", "engine.js")];
const WORKERS: &[File] = &[file!("static/", "engine.js"), file!("static/", "worker.js")];

/// All that the page needs with that engine, but for the WebAssembly.
pub fn files(engine: Engine) -> impl Iterator<Item = File> {
    let own = match engine {
        Engine::Server => SERVER,
        Engine::Workers => WORKERS,
    };
    SHARED.iter().chain(own).copied()
}

impl File {
    /// What a server calls its contents.
    pub fn media_type(self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml; charset=utf-8",
            _ => "text/javascript; charset=utf-8",
        }
    }
}
