//! `bivalent play`.

use std::path::PathBuf;
use std::process::ExitCode;

use bivalent::knights::{Placement, generate};
use bivalent_play::{Purpose, Server, Session};

use crate::console;
use crate::knights::input::{read_board, read_placement};

/// Its board fills a window with legible pieces, and is sparse enough for long chains.
const FIRST_SEED: i64 = 42;

/// Open a page to place knights by hand, and to watch the solver
#[derive(clap::Args)]
#[command(after_help = "\
The page is served to this machine only, until Ctrl-C.

Examples:
  bivalent play --seed 4
  bivalent play board.txt placement.txt --port 8080 --no-open")]
pub struct Arguments {
    /// The board, or - for standard input
    board: Option<PathBuf>,
    /// The knights to start with, valid or not
    placement: Option<PathBuf>,
    /// Take the contest's board for this seed
    #[arg(long, value_name = "N", default_value_t = FIRST_SEED, conflicts_with = "board", allow_negative_numbers = true)]
    seed: i64,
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
    let (board, seed) = match &arguments.board {
        Some(path) => (read_board(path)?, None),
        None => (generate(arguments.seed)?.board, Some(arguments.seed)),
    };
    let placement = arguments.placement.as_deref().map(read_placement).transpose()?;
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
