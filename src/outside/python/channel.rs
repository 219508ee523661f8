//! The way to one copy of a Python bot, which mostly has a process to itself.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use crate::bots::Forfeit;
use crate::error::Error;
use crate::outside::connection::Connection;

/// The methods are those of [`Connection`].
pub trait Channel: Send {
    fn is_running(&self) -> bool;
    fn ask_move(&mut self, line: &[u8]) -> Result<&[u8], Forfeit>;
    fn ask(&mut self, line: &[u8]) -> Result<&[u8], Forfeit>;
    fn forfeit(&mut self, reason: String) -> Forfeit;
    fn give_up(&mut self, reason: String) -> Forfeit;
    fn stop_run(&mut self, error: Error) -> Forfeit;
    fn take_output(&mut self) -> Vec<u8>;
}

impl Channel for Connection {
    fn is_running(&self) -> bool {
        Connection::is_running(self)
    }

    fn ask_move(&mut self, line: &[u8]) -> Result<&[u8], Forfeit> {
        Connection::ask_move(self, line)
    }

    fn ask(&mut self, line: &[u8]) -> Result<&[u8], Forfeit> {
        Connection::ask(self, line)
    }

    fn forfeit(&mut self, reason: String) -> Forfeit {
        Connection::forfeit(self, reason)
    }

    fn give_up(&mut self, reason: String) -> Forfeit {
        Connection::give_up(self, reason)
    }

    fn stop_run(&mut self, error: Error) -> Forfeit {
        Connection::stop_run(self, error)
    }

    fn take_output(&mut self) -> Vec<u8> {
        Connection::take_output(self)
    }
}

/// A process with many copies of one bot. Only an environment may have that: it plays no deal twice.
pub struct SharedProcess {
    connection: Arc<Mutex<Connection>>,
    copies: AtomicU64,
}

impl SharedProcess {
    pub fn new(connection: Connection) -> Self {
        Self { connection: Arc::new(Mutex::new(connection)), copies: AtomicU64::new(0) }
    }

    pub fn new_copy(&self) -> NumberedCopy {
        let number = self.copies.fetch_add(1, Ordering::Relaxed);
        NumberedCopy { connection: Arc::clone(&self.connection), number, line: Vec::new() }
    }
}

pub struct NumberedCopy {
    connection: Arc<Mutex<Connection>>,
    number: u64,
    /// The last question, and then its answer.
    line: Vec<u8>,
}

impl Channel for NumberedCopy {
    fn is_running(&self) -> bool {
        self.connection.lock().is_running()
    }

    fn ask_move(&mut self, line: &[u8]) -> Result<&[u8], Forfeit> {
        self.line.clear();
        write!(self.line, "{} ", self.number).expect("a vector takes any bytes");
        self.line.extend_from_slice(line);
        let mut connection = self.connection.lock();
        let answer = connection.ask_move(&self.line)?;
        answer.clone_into(&mut self.line);
        Ok(&self.line)
    }

    fn ask(&mut self, line: &[u8]) -> Result<&[u8], Forfeit> {
        self.ask_move(line)
    }

    fn forfeit(&mut self, reason: String) -> Forfeit {
        self.connection.lock().forfeit(reason)
    }

    fn give_up(&mut self, reason: String) -> Forfeit {
        self.connection.lock().give_up(reason)
    }

    fn stop_run(&mut self, error: Error) -> Forfeit {
        self.connection.lock().stop_run(error)
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.connection.lock().take_output()
    }
}

impl Drop for NumberedCopy {
    fn drop(&mut self) {
        if self.is_running() {
            self.ask(b"leave\n").ok();
        }
    }
}
