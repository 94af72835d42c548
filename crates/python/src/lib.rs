//! `bivalent._native`: plain functions over plain values. The package in `python/` gives them types.
//!
//! This crate is internal and may change in any release.

mod interrupt;
mod knights;
mod trees;
mod values;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::knights::{
        knights_check, knights_draw, knights_generate, knights_solve, knights_verify,
    };
    #[pymodule_export]
    use crate::trees::{trees_check, trees_check_text, trees_draw, trees_solve, trees_solve_text};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
