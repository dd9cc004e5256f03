//! A command's two streams, and the verdict that its diagnostics add up to.

use std::io::{self, BufWriter, IsTerminal, Write};

use ir::diagnostic::Kind;

use super::format::{self, Format};
use crate::{Diagnostic, ErrorKind};

pub(super) struct Console {
    format: Format,
    colour: bool,
    stdout: Stream,
    stderr: Stream,
    worst: Kind,
    /// SARIF is one document, written at the end.
    held_back: Vec<Diagnostic>,
}

impl Console {
    pub(super) fn new(format: Format) -> Console {
        let colour = io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let (stdout, stderr) = (Stream::new(io::stdout()), Stream::new(io::stderr()));
        Console { format, colour, stdout, stderr, worst: Kind::Notice, held_back: Vec::new() }
    }

    pub(super) fn print(&mut self, text: &str) {
        self.stdout.write(text);
    }

    /// Prints at once, in the middle of a run. Ends the command if that fails: the run might never end by itself.
    #[cfg(feature = "interpreter")]
    pub(super) fn print_or_end(&mut self, text: &str) {
        self.print(text);
        self.flush();
        if !self.stdout.is_open() {
            self.finish();
            super::guard::end_unheard();
        }
    }

    /// A line on stderr that is no diagnostic.
    pub(super) fn say(&mut self, line: &str) {
        self.stderr.write(&format!("{line}\n"));
    }

    pub(super) fn report(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            self.worst = self.worst.max(diagnostic.finding().kind);
            match self.format {
                Format::Human if self.stderr.is_open() => {
                    self.stderr.write(&format::human(diagnostic, self.colour))
                }
                Format::Human => {}
                Format::Short => self.stderr.write(&format::short(diagnostic)),
                Format::Json => self.stdout.write(&format::json_line(&format::json(diagnostic))),
                Format::Github => self.stdout.write(&format::github(diagnostic)),
                Format::Sarif => self.held_back.push(diagnostic.clone()),
            }
        }
    }

    /// In JSON, the figures go into a field of their own.
    #[cfg(feature = "interpreter")]
    pub(super) fn report_mismatch(&mut self, diagnostic: &Diagnostic, figures: serde_json::Value) {
        if self.format != Format::Json {
            return self.report(std::slice::from_ref(diagnostic));
        }
        let mut object = format::json(diagnostic);
        object["mismatch"] = figures;
        self.fail(diagnostic.finding().kind);
        self.print(&format::json_line(&object));
    }

    /// Makes the verdict at least this bad.
    pub(super) fn fail(&mut self, kind: Kind) {
        self.worst = self.worst.max(kind);
    }

    #[cfg(feature = "interpreter")]
    pub(super) fn flush(&mut self) {
        self.stdout.flush();
        self.stderr.flush();
    }

    /// The exit code.
    pub(super) fn finish(&mut self) -> u8 {
        if self.format == Format::Sarif {
            let (log, warning) = format::sarif(&self.held_back);
            self.stdout.write(&log);
            warning.iter().for_each(|warning| self.say(&format!("warning: {warning}")));
        }
        self.stdout.flush();
        // A reader that has seen enough closes the pipe, which changes no verdict.
        if let Some(error) =
            self.stdout.error.take_if(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            self.say(&format!("error: cannot write to standard output: {error}"));
            self.fail(Kind::BadData);
        }
        self.stderr.flush();
        super::exit_code(ErrorKind::of(self.worst))
    }
}

/// Stays silent after its first error.
struct Stream {
    writer: BufWriter<Box<dyn Write + Send>>,
    error: Option<io::Error>,
}

impl Stream {
    fn new(writer: impl Write + Send + 'static) -> Stream {
        Stream { writer: BufWriter::new(Box::new(writer)), error: None }
    }

    fn is_open(&self) -> bool {
        self.error.is_none()
    }

    fn write(&mut self, text: &str) {
        if self.is_open() {
            self.error = self.writer.write_all(text.as_bytes()).err();
        }
    }

    fn flush(&mut self) {
        if self.is_open() {
            self.error = self.writer.flush().err();
        }
    }
}
