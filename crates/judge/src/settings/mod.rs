//! What is asked of the judge. Clap fills it from a command line, and serde from `bivalent.toml`.

mod fields;
mod values;

pub use fields::Settings;
pub use values::seconds;
