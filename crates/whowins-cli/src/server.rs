//! The page's server: who may ask, and how much a request may spend. The answers are in [`page`].

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use whowins::{Budget, Cancel};
use whowins_json::page::{self, Remark, Route};
use whowins_json::reply::ErrorReply;
use whowins_page::Engine;

/// How many requests are worked on at once.
const WORKERS: usize = 6;
/// How long a request may take to arrive, to get a worker, or to stop once its time is up.
const PATIENCE: Duration = Duration::from_secs(3);

/// The page states the rest of its policy itself, as a static host would not. This part counts only in a header.
const POLICY: &str = "frame-ancestors 'none'";

/// What one request may spend.
#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub threads: usize,
}

struct Server {
    port: u16,
    limits: Limits,
    workers: Arc<Semaphore>,
}

/// Stops the work when the browser hangs up, since the request's future is dropped then.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn reply(status: StatusCode, json: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}

fn fail(status: StatusCode, error: Remark) -> Response {
    reply(status, whowins_json::to_text(&ErrorReply { error }))
}

fn refuse(status: StatusCode, kind: &'static str, message: &str) -> Response {
    fail(status, Remark::refusal(kind, message))
}

impl Server {
    /// Another site can reach a local port through a name of its own or from its own page; both show in the headers.
    fn is_own(&self, headers: &HeaderMap) -> bool {
        let local = |address: &str| {
            let (name, port) = address.split_once(':').unwrap_or((address, "80"));
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port == self.port.to_string()
        };
        let all = |name, prefix: &str| {
            let is_own =
                |value: &HeaderValue| value.to_str().is_ok_and(|text| text.strip_prefix(prefix).is_some_and(local));
            headers.get_all(name).iter().all(is_own)
        };
        headers.contains_key(header::HOST) && all(header::HOST, "") && all(header::ORIGIN, "http://")
    }
}

async fn guard(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    if !server.is_own(request.headers()) {
        return refuse(
            StatusCode::FORBIDDEN,
            "foreign",
            &format!("only the page at http://127.0.0.1:{}/ may ask", server.port),
        );
    }
    let mut response = next.run(request).await;
    let fixed = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(fixed.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn ask(State(server): State<Arc<Server>>, Path(route): Path<String>, request: Request) -> Response {
    let Some(route) = Route::named(&route) else {
        return refuse(StatusCode::NOT_FOUND, "usage", "there is no such route");
    };
    let body = match timeout(PATIENCE, to_bytes(request.into_body(), route.most_bytes())).await {
        Ok(Ok(body)) => body,
        Ok(Err(_)) => {
            return refuse(
                StatusCode::PAYLOAD_TOO_LARGE,
                "size",
                &format!("a request may have up to {} KiB", route.most_bytes() >> 10),
            );
        }
        Err(_) => return refuse(StatusCode::REQUEST_TIMEOUT, "usage", "the request did not arrive in time"),
    };
    let question = match page::Request::read(&body) {
        Ok(question) => question,
        Err(cause) => return refuse(StatusCode::BAD_REQUEST, "usage", &cause),
    };
    let Ok(Ok(worker)) = timeout(PATIENCE, Arc::clone(&server.workers).acquire_owned()).await else {
        return refuse(StatusCode::SERVICE_UNAVAILABLE, "busy", "too many requests are running");
    };
    let cancel = Cancel::default();
    let Limits { time, memory, threads } = server.limits;
    let budget = Budget::default().with_timeout(time).with_memory(memory).with_threads(threads).with_cancel(&cancel);
    let _until_hang_up = CancelOnDrop(cancel);
    let work = tokio::task::spawn_blocking(move || {
        let _worker = worker;
        page::answer(route, &question, &budget)
    });
    match timeout(time + PATIENCE, work).await {
        Ok(Ok(Ok(body))) => reply(StatusCode::OK, body),
        Ok(Ok(Err(error))) => fail(StatusCode::UNPROCESSABLE_ENTITY, error),
        Ok(Err(_)) => refuse(StatusCode::INTERNAL_SERVER_ERROR, "fault", "whowins has a bug"),
        Err(_) => refuse(StatusCode::UNPROCESSABLE_ENTITY, "time", "out of time"),
    }
}

/// Serves the page until the process ends.
pub fn serve(listener: std::net::TcpListener, limits: Limits) -> io::Result<()> {
    let server =
        Arc::new(Server { port: listener.local_addr()?.port(), limits, workers: Arc::new(Semaphore::new(WORKERS)) });
    let files = whowins_page::files(Engine::Server).fold(Router::new(), |router, file| {
        let route = format!("/{}", file.name.trim_start_matches("index.html"));
        router.route(&route, get(async move || ([(header::CONTENT_TYPE, file.media_type())], file.text)))
    });
    let router =
        files.route("/api/{route}", post(ask)).layer(from_fn_with_state(Arc::clone(&server), guard)).with_state(server);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}
