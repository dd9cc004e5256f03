//! What a back end says about one case. Of a long log, the start and the end are kept.

use std::collections::VecDeque;

use ir::diagnostic::counted;

/// Of the start, and again of the end.
pub(super) const KEPT_BYTES: usize = 8 << 10;

#[derive(Default)]
pub(super) struct Log {
    start: String,
    left_out: usize,
    end: VecDeque<String>,
    end_bytes: usize,
}

impl Log {
    pub(super) fn push(&mut self, line: String) {
        if self.start.len() < KEPT_BYTES {
            return self.start.extend([&line, "\n"]);
        }
        self.end_bytes += line.len() + 1;
        self.end.push_back(line);
        while let Some(first) =
            self.end.pop_front_if(|first| self.end_bytes - first.len() > KEPT_BYTES)
        {
            self.end_bytes -= first.len() + 1;
            self.left_out += 1;
        }
    }

    pub(super) fn into_text(self) -> String {
        let gap = (self.left_out > 0).then(|| left_out(self.left_out));
        let end: String = gap.into_iter().chain(self.end).map(|line| line + "\n").collect();
        (self.start + &end).trim().to_owned()
    }
}

fn left_out(lines: usize) -> String {
    format!("[{} left out]", counted(lines, "line"))
}

/// The line that most likely names the cause: the last one that is not a stack frame, a source excerpt or a note.
pub(super) fn last_words(log: &str) -> Option<&str> {
    let mut lines = log.rsplit(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
    // MLIR and C compilers put a place before the word.
    let is_note = |line: &str| line.starts_with("note: ") || line.contains(": note: ");
    let stands_alone = |line: &&str| !line.starts_with(char::is_whitespace) && !is_note(line);
    lines.clone().find(stands_alone).or_else(|| lines.next()).map(str::trim)
}

/// At most `most` lines from the start and the end, and one between them that says how many are missing.
pub(super) fn excerpt(log: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = log.lines().map(str::to_owned).collect();
    if let Some(extra @ 1..) = lines.len().checked_sub(most) {
        lines.splice(most / 4..most / 4 + extra, [left_out(extra)]);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_keeps_both_ends() {
        let mut log = Log::default();
        (0..100_000).for_each(|number| log.push(format!("line {number}")));
        let text = log.into_text();
        assert!(text.starts_with("line 0\n") && text.ends_with("\nline 99999"));
        assert!(text.contains("lines left out]") && text.len() < 2 * KEPT_BYTES + 100);
        assert_eq!(excerpt("a\nb\nc\nd\ne\nf", 4), ["a", "[2 lines left out]", "d", "e", "f"]);
    }

    #[test]
    fn the_last_words_are_the_cause() {
        for log in [
            "warning\nTraceback:\n  File x\ncause",
            "warning\ncause\n    @ 0x7f00 abort\n----\n",
            "panicked at x:\ncause\nnote: run with a backtrace",
            "cause\n-:4:5: note: see current operation: %0",
            "10%\r20%\rcause",
            "  first\n  cause",
        ] {
            assert_eq!(last_words(log), Some("cause"), "{log}");
        }
    }
}
