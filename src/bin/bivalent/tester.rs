//! `bivalent tester`: the official tester's flags, and its lines word for word.

use std::fs;
use std::process::ExitCode;

use anyhow::Context;
use bivalent::knights::{Board, Fault, Generated, Placement, Rejection, check, generate};
use bivalent_files::{Guard, Kind, OutputFile};
use bivalent_judge::messages::Messages;
use bivalent_judge::process::{Ending, Input, MEGABYTE, Outcome, Role, Task, Warden, Whole};
use bivalent_pictures::knights::draw;
use bivalent_pictures::{MAX_CELL, Style, largest_png_cell};
use bivalent_play::{Purpose, Rejected, Session, Submission};
use bivalent_rules::Cell;
use bivalent_rules::knights::protocol::{Flaw, legible_knights, read_answer};

use crate::console;
use crate::play::Browser;

const QUOTED_LETTERS: usize = 40;
/// The user does not name the picture, so it says who wrote it, and replaces only one that does too.
const SOFTWARE: &str = "bivalent tester";
const SAVED: Kind = Kind {
    name: "a picture of the tester",
    begins: |head| String::from_utf8_lossy(head).contains(&format!("tEXtSoftware\0{SOFTWARE}")),
};

/// Test a knights solver on one seed, as the contest's Java tester does
#[derive(clap::Args)]
#[command(
    override_usage = "bivalent tester [-seed N] [-exec COMMAND] [FLAGS]",
    after_help = "\
Flags:
  -seed N        The contest's seed [default: 1]
  -exec COMMAND  The solver. It is split at spaces, and no shell reads it
  -novis         Print the score, and show no page
  -manual        Place knights on the page, then press Ready [default without -exec]
  -save          Draw the result in SEED.png
  -size PIXELS   The side of a cell, on the page and in the picture
  -plain         Draw squares in place of pieces
  -port N        The page's port on 127.0.0.1 [default: any free one]
  -noopen        Print the page's address, and open no browser
  -debug         Print the size, the chance of a pawn and the board

No limit is enforced: see `bivalent judge`.

Example:
  bivalent tester -novis -seed 1 -exec \"./a.out\""
)]
pub struct Arguments {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, hide = true)]
    words: Vec<String>,
}

/// The flags, which have one dash and so are not clap's to read.
#[derive(Default)]
struct Flags {
    seed: i64,
    exec: Option<String>,
    debug: bool,
    novis: bool,
    manual: bool,
    save: bool,
    style: Style,
    browser: Browser,
}

impl Flags {
    fn read(words: Vec<String>) -> anyhow::Result<Self> {
        let mut flags = Self { seed: 1, ..Self::default() };
        let mut words = words.into_iter();
        while let Some(flag) = words.next() {
            let mut value = || words.next().with_context(|| format!("{flag} needs a value"));
            match flag.as_str() {
                "-seed" => flags.seed = value()?.parse().context("-seed needs a whole number")?,
                "-exec" => flags.exec = Some(value()?),
                "-debug" => flags.debug = true,
                "-novis" => flags.novis = true,
                "-manual" => flags.manual = true,
                "-save" => flags.save = true,
                "-size" => flags.style.cell = cell_pixels(&value()?)?,
                "-plain" => flags.style.plain = true,
                "-port" => flags.browser.port = value()?.parse().context("-port needs a port")?,
                "-noopen" => flags.browser.no_open = true,
                // Scripts written for other Topcoder testers pass flags that this one ignores.
                _ => {
                    console::note(format_args!("Ignoring {flag}, which is no flag of the tester."))
                }
            }
        }
        // As in the official tester, manual play needs the page whatever -novis says.
        flags.manual |= flags.exec.is_none();
        Ok(flags)
    }

    fn picture_file(&self) -> anyhow::Result<OutputFile> {
        Guard::default().derived(format!("{}.png", self.seed), |old| SAVED.is_of(old))
    }

    fn save(&self, board: &Board, placement: Option<&Placement>) -> anyhow::Result<()> {
        let largest = largest_png_cell(board.height(), board.width());
        let mut style = self.style;
        if style.cell > Some(largest) {
            console::note(format_args!(
                "The picture's cells are {largest} pixels wide, the limit."
            ));
            style.cell = Some(largest);
        }
        self.picture_file()?.write(draw(board, placement, style)?.png(Some(SOFTWARE))?)
    }

    /// Shows the page until the user does what `hint` asks.
    fn show(
        &self,
        purpose: Purpose,
        board: &Board,
        answer: Option<&Answer>,
        hint: &str,
    ) -> anyhow::Result<Option<Placement>> {
        let (cell, plain) = (self.style.cell.map(|cell| cell.min(MAX_CELL)), self.style.plain);
        let (board, seed) = (board.clone(), Some(self.seed));
        let placement = answer.map(|answer| answer.knights.clone());
        let submission = self.exec.as_deref().zip(answer).map(|(solver, answer)| Submission {
            solver: console::printable(solver),
            rejected: answer.rejected(&board),
        });
        let session = Session { purpose, board, seed, placement, submission, cell, plain };
        self.browser.show(session, |url| {
            console::note(format_args!("The page is at {url} until you {hint}."));
            Ok(())
        })
    }
}

/// The official tester takes any whole number, and 0 fits the window.
fn cell_pixels(text: &str) -> anyhow::Result<Option<usize>> {
    let pixels: i64 = text.parse().context("-size needs a whole number of pixels")?;
    Ok(usize::try_from(pixels).ok().filter(|&pixels| pixels > 0))
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let flags = Flags::read(arguments.words)?;
    let generated = generate(flags.seed)?;
    if flags.save {
        flags.picture_file()?;
    }
    if flags.debug {
        console::print(description(&generated))?;
    }
    let board = &generated.board;
    let answer = flags.exec.as_deref().map(|exec| ask_solver(board, exec)).transpose()?;
    let mut read = answer.as_ref().map(|answer| answer.read.clone());
    // An answer that cannot be read ends the test before any manual play.
    let is_manual = flags.manual && !matches!(read, Some(Err(_)));
    if is_manual {
        console::print("Manual play on\n")?;
        read = flags.show(Purpose::Answer, board, answer.as_ref(), "press Ready")?.map(Ok);
    }
    let read = read.context("no answer was given")?;
    match score(board, &read) {
        Ok(knights) => console::print(format_args!("Score = {knights}.0\n"))?,
        Err(reason) => {
            console::print(format_args!("{}\nScore = -1.0\n", console::printable(&reason)))?;
        }
    }
    if flags.save {
        flags.save(board, read.as_ref().ok())?;
    }
    if !flags.novis && !is_manual {
        flags.show(Purpose::Look, board, answer.as_ref(), "close it")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn description(Generated { board, density, .. }: &Generated) -> String {
    // Java writes a small number with an exponent.
    let chance = if *density < 1e-3 { format!("{density:E}") } else { density.to_string() };
    let (height, width, rows) = (board.height(), board.width(), board.rows().join("\n"));
    format!("H = {height}\nW = {width}\nProbability of a pawn = {chance}\n{rows}\n\n")
}

/// What a solver printed, and how it ended.
struct Answer {
    /// The placement, whose knights may yet attack the wrong number of pieces.
    read: Result<Placement, Flaw>,
    /// The knights to show, even of an answer that is malformed.
    knights: Placement,
    outcome: Outcome,
    crash: Option<String>,
}

impl Answer {
    /// The official line, with what it leaves unsaid, and the place that it speaks of.
    fn rejected(&self, board: &Board) -> Option<Rejected> {
        let read = &self.read;
        let line = score(board, read).err()?;
        let cause = match (read, &self.crash) {
            (Err(_), Some(crash)) => {
                format!(" The solver crashed: {}.", crash.trim_end_matches('.'))
            }
            (Err(_), _) if self.outcome.ending == Ending::OutputLimit => {
                " The solver printed over 1 MB.".to_owned()
            }
            (Err(Flaw::NoOutput), _) => " The solver printed nothing.".to_owned(),
            (Err(Flaw::NoCount(first)), _) => {
                format!(" The first line is \"{first:.QUOTED_LETTERS$}\", not the number of rows.")
            }
            _ => String::new(),
        };
        let (row, column) = match read {
            Err(Flaw::OnPawn(cell) | Flaw::Stray { cell, .. }) => {
                (Some(cell.row), Some(cell.column))
            }
            Err(Flaw::MissingRow(row) | Flaw::WrongWidth { row, .. }) => (Some(*row), None),
            Err(_) => (None, None),
            Ok(placement) => match check(board, placement) {
                Err(Rejection::Faults(faults)) => {
                    faults.first().map(Fault::cell).map(|cell| (cell.row, cell.column)).unzip()
                }
                _ => (None, None),
            },
        };
        Some(Rejected { reason: console::printable(&(line + &cause)), row, column })
    }
}

fn ask_solver(board: &Board, exec: &str) -> anyhow::Result<Answer> {
    let mut warden = Warden::start()?;
    let outcome = warden.run(&Task {
        command: exec.split_whitespace().map(Into::into).collect(),
        input: Input::OpenText(board.to_string()),
        whole: Whole::AfterRowsOrJunk,
        max_output_bytes: MEGABYTE,
        shows_errors: true,
        ..Task::default()
    })?;
    let output = fs::read(warden.output())?;
    Ok(Answer {
        read: read_answer(board, &output),
        knights: legible_knights(board, &output),
        crash: Messages::read(&warden.errors_of(Role::Solver))?.crash(&outcome),
        outcome,
    })
}

fn score(board: &Board, read: &Result<Placement, Flaw>) -> Result<usize, String> {
    let placement = read.as_ref().map_err(|flaw| complaint(board, flaw))?;
    check(board, placement).map_err(|_| "Not all knights attack exactly 2 pieces.".to_owned())
}

fn complaint(board: &Board, flaw: &Flaw) -> String {
    let each = format!("Each element of your return must be a string of length {}", board.width());
    match flaw {
        Flaw::NoOutput | Flaw::NoCount(_) => "Failed to get result from placeKnights.".to_owned(),
        Flaw::WrongCount(count) => {
            format!(
                "Your return must contain {} strings, but it contained {count}.",
                board.height()
            )
        }
        Flaw::MissingRow(row) => format!("{each}, but element {row} was empty."),
        Flaw::WrongWidth { row, width } => format!("{each}, but element {row} had length {width}."),
        Flaw::Stray { cell: Cell { row, .. }, letter } => format!(
            "Each character in your return must be '.' or 'K', but element {row} contained character '{letter}'."
        ),
        Flaw::OnPawn(Cell { row, column }) => format!(
            "Trying to put a knight on a cell ({row}, {column}) which already contains a pawn."
        ),
    }
}
