//! The server, asked over loopback, and the page in a browser.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::run::{BINARY, feed, root, whowins};

const ENDLESS: &str = "state n; move n + k * k for k in 1..n + 1";

struct Server {
    child: Child,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn receive(mut stream: TcpStream) -> (u16, String) {
    let mut bytes = Vec::new();
    // A refusal may close the connection before the whole request is read.
    let _ = stream.read_to_end(&mut bytes);
    let text = String::from_utf8(bytes).unwrap();
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
}

impl Server {
    fn start(flags: &[&str]) -> Server {
        let mut child = Command::new(BINARY)
            .args(["serve", "--port", "0", "--json"])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        Server { child, address: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let _ = stream.write_all(request.as_bytes());
        stream
    }

    fn begin(&self, route: &str, question: &Value) -> TcpStream {
        self.send(&format!("POST /api/{route}"), &format!("Host: {}", self.address), &question.to_string())
    }

    fn ask(&self, route: &str, question: Value) -> (u16, Value) {
        let (status, body) = receive(self.begin(route, &question));
        (status, serde_json::from_str(&body).unwrap())
    }

    #[track_caller]
    fn still_serves(&self) {
        let (status, answer) = self.ask("play", json!({"rules": "state n; move n - k for k in 1..3", "inputs": "6"}));
        assert_eq!((status, &answer["best"]["text"]), (200, &json!("6 -> 4")), "{answer}");
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start(&[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    let own = format!("Host: {}", server.address);
    let port = server.address.split_once(':').unwrap().1;
    let status = |headers: &str| {
        [
            receive(server.send("GET /", headers, "")).0,
            receive(server.send("POST /api/rules", headers, r#"{"rules": "state n; move n - 1"}"#)).0,
        ]
    };
    for headers in
        [own.clone(), format!("Host: localhost:{port}"), format!("{own}\r\nOrigin: http://{}", server.address)]
    {
        assert_eq!(status(&headers), [200, 200], "{headers}");
    }
    for headers in [
        format!("Host: other.invalid:{port}"),
        format!("Host: localhost.invalid:{port}"),
        "Host: 127.0.0.1:1".to_owned(),
        "Accept: */*".to_owned(),
        format!("{own}\r\nOrigin: http://other.invalid"),
        format!("{own}\r\nOrigin: null"),
    ] {
        assert_eq!(status(&headers), [403, 403], "{headers}");
    }
    server.still_serves();
}

#[test]
fn an_oversized_or_garbled_body_is_refused() {
    let server = Server::start(&[]);
    let (status, answer) = server.ask("rules", json!({"rules": "#".repeat(129 << 10)}));
    assert_eq!((status, &answer["error"]["kind"]), (413, &json!("size")));
    assert_eq!(server.ask("rules", json!([1])).0, 400);
    assert_eq!(server.ask("check", json!({})).0, 404);
    server.still_serves();
}

#[test]
fn an_endless_game_is_refused_while_others_are_served() {
    let server = Server::start(&["--timeout", "3", "--max-memory", "64M"]);
    let endless = server.begin("play", &json!({"rules": ENDLESS, "inputs": "1"}));
    server.still_serves();
    let (status, body) = receive(endless);
    assert_eq!(status, 422);
    assert!(body.contains(r#""kind":"time""#) || body.contains(r#""kind":"memory""#), "{body}");
    server.still_serves();
}

#[test]
fn workers_are_few_and_hanging_up_frees_them() {
    let server = Server::start(&["--timeout", "600"]);
    let question = json!({"rules": "state n; move n - 1 for k in 1..10**30 if k * k % 7 == 3", "inputs": "1"});
    let waiting: Vec<TcpStream> = (0..6).map(|_| server.begin("play", &question)).collect();
    let turned_away = (0..50).any(|_| server.ask("rules", json!({"rules": "state n"})).0 == 503);
    assert!(turned_away);
    drop(waiting);
    server.still_serves();
}

#[test]
fn rules_are_never_a_path_and_errors_have_their_place() {
    let server = Server::start(&[]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.game");
    std::fs::write(&path, "state n; move n - 1").unwrap();
    assert_eq!(server.ask("rules", json!({"rules": path})).0, 422);
    let (_, answer) = server.ask("theorem", json!({"rules": "state n\nmove n - j"}));
    assert_eq!(answer["error"]["place"], json!({"origin": "rules", "line": 2, "column": 10}));
}

#[test]
fn a_users_text_stays_text_in_the_editorials_html() {
    let rules =
        "# ``` <i>\nname \"<b>&</svg> [a](b) ![c](d)\"\nstate n; move n - 1; limits n in 1..9\nsay win \"```\\n<b>\"";
    let (_, answer) = Server::start(&[]).ask("editorial", json!({"rules": rules, "language": "cpp"}));
    let html = answer["html"].as_str().unwrap();
    assert!(html.starts_with("<h1>&lt;b&gt;&amp;&lt;/svg&gt; [a](b) ![c](d)</h1>"), "{html}");
    assert!(!html.contains("<b>") && !html.contains("<i>") && !html.contains("<a "));
}

#[test]
fn a_port_in_use_gets_a_clear_message() {
    let server = Server::start(&[]);
    let port = server.address.split_once(':').unwrap().1;
    let ran = whowins(&["serve", "--port", port]);
    assert_eq!(ran.code, 2);
    assert!(ran.err.contains(&format!("port {port} is in use")) && ran.err.contains("--port 0"), "{ran:?}");
}

/// `setting` says which page the tests of `whowins-page` try.
fn drive_chromium(setting: &str, value: impl AsRef<OsStr>) {
    let mut npm = Command::new("npm");
    npm.current_dir(root().join("crates/whowins-page/web")).arg("test").env_remove("WHOWINS_SITE").env(setting, value);
    let ran = feed(&mut npm, b"");
    assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
}

#[test]
#[ignore = "needs node, chromium, and `npm ci` in crates/whowins-page/web"]
fn the_served_page_works_in_a_browser() {
    drive_chromium("WHOWINS", BINARY);
}

#[test]
#[ignore = "needs the same, and `cargo site`"]
fn the_static_page_works_in_a_browser() {
    drive_chromium("WHOWINS_SITE", root().join("target/site"));
}
