//! Windows.

#![allow(unsafe_code, reason = "the standard library has no jobs, code pages and the like")]

#[cfg(target_env = "gnu")]
mod arithmetic;
pub mod child;
pub mod cpu_time;
pub mod files;
mod job;
pub mod programs;
pub mod terminal;
