//! The values of settings. Each is read from its text, wherever that was written.

use std::path::{Component, MAIN_SEPARATOR, Path};
use std::str::FromStr;
use std::time::Duration;

use crate::steps::find::seeds::any_seeds;

const MAX_JOBS: usize = 1024;

/// Defines a value by its name, what it holds, and the function that reads that.
macro_rules! value {
    ($name:ident($held:ty) $(: $copy:ident)?, $read:expr) => {
        #[derive(Clone, $($copy,)? serde::Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(pub $held);

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                $read(text).map(Self).map_err(String::from)
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }
    };
}

value!(SeedList(Vec<i64>), |text| any_seeds(text).map(|seeds| seeds.0));
// Dividing once keeps a decimal as it was typed.
value!(Seconds(f64): Copy, |text| seconds(text).map(|time| time.as_nanos() as f64 / 1e9));
value!(Megabytes(u64): Copy, megabytes);
value!(Jobs(Option<usize>): Copy, jobs);
value!(Tolerance(f64): Copy, tolerance);
value!(SuffixCommand((String, String)), suffix_and_command);
value!(InnerName(String), name_within);

/// Reads a time. Its limits are those of a [`Duration`].
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or("expected a number of seconds above 0, such as 0.5")?;
    match Duration::try_from_secs_f64(seconds) {
        Ok(Duration::ZERO) => Err("less than 1e-9 seconds, the limit"),
        Ok(time) => Ok(time),
        Err(_) => Err("expected a number of seconds above 0 and up to 1.8e19, the limit"),
    }
}

/// None stands for one a core.
fn jobs(text: &str) -> Result<Option<usize>, String> {
    match text.parse() {
        Ok(jobs @ 1..=MAX_JOBS) => Ok(Some(jobs)),
        _ if text.eq_ignore_ascii_case("all") => Ok(None),
        _ => Err(format!("expected a number from 1 to {MAX_JOBS}, or `all`")),
    }
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number that is not negative, such as 1e-6")
}

fn megabytes(text: &str) -> Result<u64, &'static str> {
    text.parse()
        .ok()
        .filter(|&mb| mb > 0)
        .ok_or("expected a whole number of megabytes, such as 256")
}

fn suffix_and_command(text: &str) -> Result<(String, String), &'static str> {
    let pair =
        text.split_once('=').map(|(suffix, command)| (suffix.trim_start_matches('.'), command));
    let pair = pair.filter(|(suffix, _)| !suffix.is_empty() && !suffix.contains([' ', '.']));
    let (suffix, command) =
        pair.ok_or("expected a suffix and a command, such as 'py=pypy3 {program}'")?;
    Ok((suffix.to_owned(), command.to_owned()))
}

/// A name that cannot lead out of the case's folder.
fn name_within(text: &str) -> Result<String, &'static str> {
    let name = text.trim_start_matches("./").trim_start_matches(&format!(".{MAIN_SEPARATOR}"));
    let is_within = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let is_file = !name.is_empty() && !name.ends_with(std::path::is_separator);
    (is_within && is_file)
        .then(|| name.to_owned())
        .ok_or("expected a relative name without `..`, such as input.txt")
}
