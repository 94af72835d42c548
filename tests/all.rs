//! The tests of the commands and the library. They share one executable, so that it is linked once
//! and no core waits for the slowest test of a group.

#![cfg(feature = "cli")]

mod daily;
mod draw;
mod judge;
mod knights;
mod manual;
mod report;
mod trees;
