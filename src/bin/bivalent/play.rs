//! `bivalent play`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use bivalent::knights::Placement;
use bivalent_play::{Purpose, Server, Session};

use crate::console;
use crate::knights::input::{board_and_rest, read_placement};

/// Its board fills a window with legible pieces, and is sparse enough for long chains.
const FIRST_SEED: i64 = 42;

/// Open a page to place knights by hand, and to watch the solver
#[derive(clap::Args)]
#[command(
    override_usage = "\
bivalent play [OPTIONS] [BOARD [PLACEMENT]]
       bivalent play [OPTIONS] --seed <N> [PLACEMENT]",
    after_help = "\
The page is served to this machine only, until Ctrl-C.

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
    #[command(flatten)]
    browser: Browser,
}

/// How the user reaches the page.
#[derive(clap::Args, Default)]
pub struct Browser {
    /// The port on 127.0.0.1; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
    /// Print the page's address, and open no browser
    #[arg(long)]
    pub no_open: bool,
}

impl Browser {
    /// Serves the page until its purpose is met. `announce` gets its address.
    pub fn show(
        &self,
        session: Session,
        announce: impl FnOnce(&str) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<Placement>> {
        let server = Server::bind(self.port, session)?;
        announce(&server.url())?;
        if !self.no_open && open::that_detached(server.url()).is_err() {
            console::note("No browser would start: open the address yourself.");
        }
        Ok(server.run()?)
    }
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
    arguments.browser.show(session, |url| {
        console::print(format_args!("{url}\n"))?;
        console::note("Serving the page. Press Ctrl-C to end.");
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}
