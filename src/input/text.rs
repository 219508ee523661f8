//! Reads text as people save it: with a byte-order mark, in UTF-16 or Windows-1252, with any line
//! ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::EncodingDetector;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::limits;
use crate::error::{Error, Result, bad_input, require};

/// The error for a file that cannot be opened or read.
pub fn unreadable(path: &Path, cause: &io::Error) -> Error {
    bad_input!("cannot read {}: {cause}. Check the path and its permissions", path.display())
}

/// The contents of a file that is not text, up to `most_bytes`.
pub fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes).read_to_end(&mut bytes))
        .map_err(|cause| unreadable(path, &cause))?;
    Ok(bytes)
}

const CHUNK: usize = 1 << 16;

/// What chardetng takes a file's encoding to be, from its first part that is not plain ASCII.
fn encoding_of(path: &Path) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new();
    let mut reader = BufReader::with_capacity(CHUNK, File::open(path)?);
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if detector.feed(chunk, length == 0) || length == 0 {
            // A few letters prove little, so it is told to expect those of western Europe.
            return Ok(detector.guess(Some(b"nl"), true));
        }
        reader.consume(length);
    }
}

/// The lines of a file, decoded and without their endings.
pub struct Lines<'a> {
    reader: Box<dyn BufRead + 'a>,
    origin: String,
    number: usize,
    bytes_left: u64,
    longest_line: u64,
    buffer: Vec<u8>,
}

impl<'a> Lines<'a> {
    /// Opens a file that may have at most `most_bytes`.
    pub fn open(path: &Path, most_bytes: u64) -> Result<Self> {
        let file = File::open(path).map_err(|cause| unreadable(path, &cause))?;
        let size = file.metadata().map_or(0, |about| about.len());
        require!(
            size <= most_bytes,
            "{} has {size} bytes; the limit for such a file is {most_bytes}",
            path.display()
        );
        // A pipe cannot be read twice.
        let encoding = if path.is_file() { encoding_of(path) } else { Ok(UTF_8) };
        let encoding = encoding.map_err(|cause| unreadable(path, &cause))?;
        Ok(Self::new(file, encoding, path.display().to_string(), most_bytes))
    }

    /// Reads from any source. A byte-order mark overrides `encoding`. `origin` is for messages.
    pub fn new(
        source: impl Read + 'a,
        encoding: &'static Encoding,
        origin: String,
        most_bytes: u64,
    ) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .strip_bom(true)
            .build(source);
        Self {
            reader: Box::new(BufReader::with_capacity(CHUNK, decoded)),
            origin,
            number: 0,
            bytes_left: most_bytes,
            longest_line: limits::LINE_BYTES,
            buffer: Vec::new(),
        }
    }

    /// The file's name, for messages.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The file and the line read last, for messages.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.origin, self.number)
    }

    /// The number of the line read last, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Moves bytes to the buffer up to the next `\n`, `\r\n` or `\r`. False at the end of the file.
    fn fill_line(&mut self) -> io::Result<bool> {
        self.buffer.clear();
        while self.buffer.len() as u64 <= self.longest_line {
            let available = self.reader.fill_buf()?;
            let Some(end) = memchr::memchr2(b'\n', b'\r', available) else {
                if available.is_empty() {
                    return Ok(!self.buffer.is_empty());
                }
                let taken = available.len();
                self.buffer.extend_from_slice(available);
                self.reader.consume(taken);
                continue;
            };
            let carriage_return = available[end] == b'\r';
            self.buffer.extend_from_slice(&available[..end]);
            self.reader.consume(end + 1);
            if carriage_return && self.reader.fill_buf()?.first() == Some(&b'\n') {
                self.reader.consume(1);
            }
            break;
        }
        Ok(true)
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        if !self.fill_line().map_err(|cause| unreadable(Path::new(&self.origin), &cause))? {
            return Ok(None);
        }
        self.number += 1;

        let length = self.buffer.len() as u64;
        require!(
            length <= self.longest_line,
            "{}: a line may have at most {} bytes",
            self.place(),
            self.longest_line
        );
        require!(
            length <= self.bytes_left,
            "{}: the file is past the size limit for its kind",
            self.place()
        );
        require!(
            memchr::memchr(0, &self.buffer).is_none(),
            "{}: this is not a text file. Save it as plain text (a spreadsheet as CSV)",
            self.place()
        );

        self.bytes_left = self.bytes_left.saturating_sub(length + 1);
        Ok(Some(String::from_utf8_lossy(&self.buffer).into_owned()))
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().transpose()
    }
}

/// A whole file, with `\n` after each line.
pub fn read(path: &Path, most_bytes: u64) -> Result<String> {
    let mut lines = Lines::open(path, most_bytes)?;
    lines.longest_line = most_bytes;

    let mut text = String::new();
    for line in lines {
        text += &line?;
        text.push('\n');
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Lines::open(file.path(), 1000)?.collect()
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let saved = [
            "a\ncafé\n".into(),
            "\u{feff}a\r\ncafé".into(),
            "a\rcafé\r".into(),
            b"a\ncaf\xe9\n".to_vec(),
            utf16("\u{feff}a\r\ncafé\r\n"),
        ];
        for bytes in saved {
            assert_eq!(lines(&bytes).unwrap(), ["a", "café"]);
        }
    }

    #[test]
    fn a_letter_from_excel_is_read_however_late_it_comes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [&b"plain\n".repeat(CHUNK)[..], b"Gr\xf6\xdfe\n"].concat()).unwrap();
        assert!(read(file.path(), 1 << 20).unwrap().ends_with("plain\nGröße\n"));
    }

    #[test]
    fn binary_and_oversized_input_is_refused() {
        assert!(lines(b"PK\x03\x04\x00\x00").unwrap_err().to_string().contains("not a text file"));
        assert!(lines(&b"line\n".repeat(300)).unwrap_err().to_string().contains("the limit"));
    }

    #[test]
    fn a_single_sign_from_excel_is_read_as_windows_1252() {
        for text in ["µs,won", "cost (£),won", "Ø Punkte,won", "naïve,won", "±sd,won"] {
            assert_eq!(lines(&encoding_rs::WINDOWS_1252.encode(text).0).unwrap(), [text]);
        }
    }
}
