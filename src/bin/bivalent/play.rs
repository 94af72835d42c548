//! `bivalent play`.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use bivalent::knights::Placement;
use bivalent_play::{Purpose, Server, Session};
use tempfile::TempPath;

use crate::console;
use crate::knights::input::{board_and_rest, read_placement};

/// Its board fills a window with legible pieces, and is sparse enough for long chains.
const FIRST_SEED: i64 = 42;
/// A browser keeps a page's work under its port, so each start tries the same ones. They lie below
/// those that a system hands out by itself.
const USUAL_PORTS: Range<u16> = 24820..24830;

/// Open a page to place knights by hand, and to watch the solver
#[derive(clap::Args)]
#[command(
    override_usage = "\
bivalent play [OPTIONS] [BOARD [PLACEMENT]]
       bivalent play [OPTIONS] --seed <N> [PLACEMENT]",
    after_help = "\
The page is served until Ctrl-C, to this machine only, and only by the token in its address.

Examples:
  bivalent play --seed 4
  bivalent play board.txt placement.txt --port 8080 --no-open"
)]
pub struct Arguments {
    /// The board, unless --seed gives it, then the knights to start with, valid or not; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take the contest's board for this seed [default: 42]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// The port on 127.0.0.1; 0 is any free one [default: 24820, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
}

/// How the user reaches the page.
#[derive(Default)]
pub struct Browser {
    /// 0 is any free one.
    pub port: u16,
    /// Tried in turn if `port` is taken.
    spare_ports: Vec<u16>,
    pub no_open: bool,
}

impl Browser {
    /// Serves the page until its purpose is met. `announce` gets its address.
    pub fn show(
        &self,
        session: Session,
        announce: impl FnOnce(&str) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<Placement>> {
        let server = Server::bind(self.port, &self.spare_ports, session)?;
        if ![0, server.port()].contains(&self.port) {
            let port = self.port;
            console::note(format_args!("Port {port} is taken, so work kept there is not shown."));
        }
        announce(&server.url())?;
        let opened = (!self.no_open).then(|| open_browser(&server.url()));
        if let Some(Err(_)) = opened {
            console::note("No browser would start: open the address yourself.");
        }
        Ok(server.run()?)
    }
}

/// Other users can read a browser's command line. So, as in Jupyter, it gets a private file that
/// leads to the address.
fn open_browser(url: &str) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("bivalent-").suffix(".html").tempfile()?;
    write!(
        file,
        "<!doctype html><meta http-equiv=refresh content=\"0;url={url}\"><a href=\"{url}\">Bivalent</a>"
    )?;
    let path = file.into_temp_path();
    open::that_detached(&path).map(|()| path)
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let seed = arguments.seed.or(arguments.files.is_empty().then_some(FIRST_SEED));
    let (board, paths) = board_and_rest(seed, &arguments.files)?;
    ensure!(paths.len() <= 1, "give a board or --seed, but not both, and at most one placement");
    let placement = paths.first().map(|path| read_placement(path)).transpose()?;
    let session = Session {
        purpose: Purpose::Play,
        board,
        seed,
        placement,
        submission: None,
        cell: None,
        plain: false,
    };
    let (port, spare_ports) = match arguments.port {
        Some(port) => (port, Vec::new()),
        None => (USUAL_PORTS.start, USUAL_PORTS.skip(1).chain([0]).collect()),
    };
    Browser { port, spare_ports, no_open: arguments.no_open }.show(session, |url| {
        console::print(format_args!("{url}\n"))?;
        console::note("Serving the page. Press Ctrl-C to end.");
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}
