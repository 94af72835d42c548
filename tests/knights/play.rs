//! The server of `bivalent play`, over plain sockets. The page itself is tested in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let pause = Duration::from_millis(50);
    let mut tries = 0..PATIENCE.as_millis() / pause.as_millis();
    assert!(tries.any(|_| {
        thread::sleep(pause);
        is_done()
    }));
}

struct Server {
    process: Child,
    port: u16,
    query: String,
}

struct Response {
    status: u16,
    body: BufReader<TcpStream>,
}

impl Response {
    fn text(mut self) -> String {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        text
    }

    fn event(&mut self) -> Value {
        serde_json::from_str(&self.body.by_ref().lines().next().unwrap().unwrap()).unwrap()
    }
}

impl Server {
    fn start() -> Self {
        Self::start_with(&["--port", "0"])
    }

    fn start_with(flags: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
        Self::spawn(command.args(["play", "--no-open"]).args(flags))
    }

    fn spawn(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (port, query) = url.strip_prefix("http://127.0.0.1:").unwrap().split_once('/').unwrap();
        Self { process, port: port.parse().unwrap(), query: query.into() }
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> Response {
        self.send_bare(&format!("{request}{}", self.query), headers, body)
    }

    /// Speaks HTTP 1.0, whose bodies come in one piece.
    fn send_bare(&self, request: &str, headers: &str, body: &str) -> Response {
        let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let length = body.len();
        let text = format!("{request} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        socket.write_all(text.as_bytes()).unwrap();
        let mut body = BufReader::new(socket);
        let mut head = body.by_ref().lines().map(Result::unwrap);
        let status = head.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
        head.find(String::is_empty);
        Response { status, body }
    }

    fn post(&self, name: &str, body: Value) -> Response {
        let headers = "Host: localhost\r\nContent-Type: application/json\r\n";
        self.send(&format!("POST /api/{name}"), headers, &body.to_string())
    }

    fn solve(&self, seconds: f64) -> Response {
        let board = bivalent::knights::generate(3).unwrap().board.to_string();
        self.post("solve", json!({ "board": board, "placement": "", "seconds": seconds }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start();
    let own = format!("127.0.0.1:{}", server.port);
    for (headers, status) in [
        (format!("Host: {own}\r\n"), 200),
        (format!("Host: {own}\r\nOrigin: http://{own}\r\n"), 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9\r\n".into(), 200),
        (String::new(), 403),
        ("Host: site.example\r\n".into(), 403),
        ("Host: localhost.example\r\nOrigin: http://localhost.example\r\n".into(), 403),
        ("Host: localhost:9@site.example\r\n".into(), 403),
        (format!("Host: {own}\r\nOrigin: http://site.example\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:9\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: null\r\n"), 403),
    ] {
        for request in ["GET /", "GET /api/opening"] {
            assert_eq!(server.send(request, &headers, "").status, status, "{headers}");
        }
    }
    // A form on another site cannot send JSON.
    let form = format!("Host: {own}\r\nContent-Type: text/plain\r\n");
    assert_eq!(server.send("POST /api/generate", &form, r#"{"seed":"1"}"#).status, 415);
    assert_eq!(server.send("GET /Cargo.toml", &form, "").status, 404);
}

#[test]
fn only_the_token_of_this_start_opens_the_page_and_its_requests() {
    let [server, other] = [(); 2].map(|()| Server::start());
    let (own, headers) = (&server.query, "Host: localhost\r\nContent-Type: application/json\r\n");
    assert!(own.strip_prefix("?token=").unwrap().len() == 32);
    let posts = ["ready", "check", "generate", "picture", "solve", "stop"]
        .map(|name| format!("POST /api/{name}"));
    let gets = ["GET /", "GET /api/opening", "GET /api/presence"].map(String::from);
    for request in gets.iter().chain(&posts) {
        for query in ["", "?token=", &own[..own.len() - 1], &other.query] {
            assert_eq!(server.send_bare(&format!("{request}{query}"), headers, "{}").status, 403);
        }
        assert_ne!(server.send(request, headers, "{}").status, 403, "{request}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_the_token_by_a_private_file_and_not_by_its_command_line() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let opener = folder.path().join("xdg-open");
    std::fs::write(&opener, "#!/bin/sh\necho \"$@\" > \"$TMPDIR/given\"").unwrap();
    std::fs::set_permissions(&opener, std::fs::Permissions::from_mode(0o700)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
    command.args(["play", "--port", "0"]).env("PATH", folder.path()).env("TMPDIR", folder.path());
    let server = Server::spawn(&mut command);
    let mut given = String::new();
    wait_until(|| {
        given = std::fs::read_to_string(folder.path().join("given")).unwrap_or_default();
        given.ends_with('\n')
    });
    assert!(!given.contains("token"));
    assert!(std::fs::read_to_string(given.trim()).unwrap().contains(&server.query));
    assert_eq!(std::fs::metadata(given.trim()).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn the_verdict_is_the_checkers() {
    let server = Server::start();
    let view = server
        .post("check", json!({ "board": "...\n..P\n.P.", "placement": "..K\n...\n.K." }))
        .event();
    assert_eq!((&view["score"], &view["broken"]), (&json!(-1), &json!([2, 7])));
    assert_eq!(view["reason"], "the knight at row 1, column 3 attacks 1 piece, not 2");
    assert_eq!(view["cells"], "+.6..7.6.");
}

#[test]
fn what_is_too_large_or_too_long_is_refused() {
    let server = Server::start();
    let check = |board: String, placement| {
        server.post("check", json!({ "board": board, "placement": placement }))
    };
    assert_eq!(check(format!("{}\n", ".".repeat(500)).repeat(500), "").status, 200);
    assert!(check(".".repeat(501), "").text().contains("sides of up to 500"));
    assert!(check("..".into(), "K").text().contains("is 1 x 1, but the board is 1 x 2"));
    let overhead = json!({ "board": "", "placement": "" }).to_string().len();
    assert_eq!(check(" ".repeat(2_000_001 - overhead), "").status, 413);
    for seconds in [0.0, -1.0, 600.5, 1e300] {
        assert_eq!(server.solve(seconds).status, 400);
    }
    assert_eq!(server.post("ready", json!({ "board": ".", "placement": "" })).status, 400);
}

#[test]
fn four_solves_run_at_once_and_one_whose_reader_has_gone_ends() {
    let server = Server::start();
    let mut solves: Vec<_> = (0..4).map(|_| server.solve(600.0)).collect();
    assert!(solves.iter().all(|solve| solve.status == 200));
    assert_eq!(server.solve(600.0).status, 429);

    solves.clear();
    wait_until(|| server.solve(600.0).status == 200);
}

#[test]
fn a_stopped_solve_sends_its_best() {
    let server = Server::start();
    let mut solve = server.solve(600.0);
    let name = solve.event();
    let mut event = solve.event();
    while event["knights"] == 0 {
        event = solve.event();
    }
    assert_eq!(server.post("stop", name).status, 200);
    while event["last"] != true {
        let before = event["knights"].as_u64().unwrap();
        event = solve.event();
        assert!(event["knights"].as_u64().unwrap() >= before);
    }
    assert_eq!(event["view"]["score"], event["knights"]);
    assert_eq!(solve.text(), "");
}

#[test]
fn each_start_takes_the_first_of_the_usual_ports_that_is_free() {
    let [first, second] = [(); 2].map(|()| Server::start_with(&[]));
    let port = first.port;
    assert!(24820 <= port && port < second.port && second.port < 24830);
    drop(first);
    assert_eq!(Server::start_with(&[]).port, port);
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let mut play = cargo_bin_cmd!("bivalent");
    let refused =
        play.args(["play", "--no-open", "--port", &port]).timeout(PATIENCE).assert().code(2);
    let errors = String::from_utf8_lossy(&refused.get_output().stderr);
    assert!(errors.contains(&format!("cannot listen on port {port}")), "{errors}");
}
