//! Tells which of a connection's messages to PostgreSQL ask for a commit.

const COMMIT: &[u8] = b"Q\0\0\0\x0bCOMMIT\0";
/// Only a shortcut's statement has this, and that commits by itself.
const GUARD: &str = "require_rows(";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commit {
    OfTransaction,
    Shortcut,
}

#[derive(Default)]
pub struct Commits {
    /// The names of its prepared statements that commit by themselves.
    shortcuts: Vec<Vec<u8>>,
}

impl Commits {
    pub fn asked_by(&mut self, sent: &[u8]) -> Option<Commit> {
        // After its type and its length, a Parse has a name and a query, and a Bind has a portal and that name.
        let mut texts = sent.get(5..).unwrap_or_default().split(|byte| *byte == 0);
        match (sent[0], texts.next(), texts.next()) {
            (b'P', Some(name), Some(query)) if String::from_utf8_lossy(query).contains(GUARD) => {
                self.shortcuts.push(name.to_vec());
                None
            }
            (b'B', _, Some(name)) if self.shortcuts.iter().any(|known| known == name) => Some(Commit::Shortcut),
            _ => sent.ends_with(COMMIT).then_some(Commit::OfTransaction),
        }
    }
}
