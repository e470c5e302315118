//! `whowins serve`

use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, TcpListener};

use whowins_json::{page, reply};
use whowins_words::words;

use crate::context::Context;
use crate::failure::{Done, Exit, Failure};
use crate::server::{self, Limits};

/// Open a page in the browser: type the rules, see the theorem
#[derive(clap::Args)]
#[command(after_help = "`--timeout` and `--max-memory` are for each request; they default to 15 s and 256M.")]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, short, default_value_t = 7348)]
    port: u16,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Done {
    let refusal = |cause: io::Error| {
        let hint = words!(
            "choose another with `--port`; `--port 0` takes any free one",
            "请用 `--port` 换一个端口；`--port 0` 表示任意空闲端口"
        );
        match cause.kind() {
            io::ErrorKind::AddrInUse => {
                Failure::input(words!("port {} is in use", "端口 {} 已被占用", args.port), hint)
            }
            _ => {
                Failure::input(words!("cannot listen on port {}: {cause}", "无法监听端口 {}：{cause}", args.port), hint)
            }
        }
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(refusal)?;
    let url = format!("http://{}/", listener.local_addr().map_err(refusal)?);
    if context.flags.json {
        context.print_json(&reply::Serve { url: &url })?;
    } else {
        context.say(&words!("The page is at {url} (Ctrl-C stops it).", "页面在 {url} （按 Ctrl-C 停止）。"))?;
    }
    context.out.flush()?;
    if !args.no_open && io::stdout().is_terminal() {
        // Where no browser starts, the address above is still there to click.
        let _ = open::that_detached(&url);
    }
    let limits = Limits {
        time: context.flags.timeout.unwrap_or(page::USUAL_TIME),
        memory: context.flags.max_memory.unwrap_or(page::USUAL_MEMORY),
        threads: context.flags.threads.map_or(1, usize::from),
    };
    server::serve(listener, limits).map_err(refusal)?;
    Ok(Exit::Answered)
}
