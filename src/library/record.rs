//! Writes a loan or a return into a TOML ledger. It only inserts, so all else stays as it was typed.

use super::{Cents, Ledger, WrittenDay};
use crate::pack::Node;
use crate::pack::toml::write_quoted;

/// A loan as the person at the desk gives it, not yet checked.
pub(crate) struct NewLoan {
    pub title: String,
    pub author: Option<String>,
    pub book_type: Option<String>,
    pub borrower: Option<String>,
    pub taken: WrittenDay,
    /// Known once its type has been asked.
    pub due: Option<WrittenDay>,
}

impl NewLoan {
    fn pairs(&self) -> Vec<String> {
        let texts = [
            ("title", Some(&self.title)),
            ("author", self.author.as_ref()),
            ("type", self.book_type.as_ref()),
            ("borrower", self.borrower.as_ref()),
        ];
        let given =
            texts.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}", write_quoted(text?))));
        let due = self.due.map(|due| format!("day_due = {due}"));
        given.chain([format!("day_taken = {}", self.taken)]).chain(due).collect()
    }

    /// A ledger that has only this loan.
    pub fn toml(&self) -> String {
        format!("[[loans]]\n{}\n", self.pairs().join("\n"))
    }
}

impl Ledger {
    /// The ledger's text with `loan` at the end.
    pub fn with_loan(&self, loan: &NewLoan) -> String {
        let text = &self.source.text;
        let Some(list) = self.inline_list() else {
            let breaks = text.bytes().rev().filter(|&byte| byte != b'\r').take_while(|&byte| byte == b'\n');
            let gap = if text.is_empty() { 0 } else { 2 - breaks.take(2).count() };
            return self.inserting(&[(text.len(), &("\n".repeat(gap) + &loan.toml()))]);
        };
        let bracket = list.place.span.end - 1;
        let last_end = list.list().ok().and_then(<[_]>::last).map(|last| last.place.span.end);
        let lacks_comma = |&end: &usize| !text[end..bracket].lines().any(|line| line.trim().starts_with(','));
        let comma = last_end.filter(lacks_comma).map_or((bracket, ""), |end| (end, ","));
        let gap = if text[..bracket].ends_with('\n') { "" } else { "\n" };
        self.inserting(&[comma, (bracket, &format!("{gap}  {{ {} }},\n", loan.pairs().join(", ")))])
    }

    /// The ledger's text with the return of the loan at `index`.
    pub fn with_return(&self, index: usize, day: WrittenDay, fine: Cents) -> String {
        let text = &self.source.text;
        let table = self.list.as_ref().and_then(|list| list.list().ok()?.get(index)?.table().ok());
        let values = table.into_iter().flat_map(|table| table.values());
        let last_end = values.map(|value| value.place.span.end).max().unwrap_or(text.len());
        let (at, gap) = match self.inline_list() {
            Some(_) => (last_end, ", "),
            // A comment on the last line stays with that line.
            None => (self.source.end_of_line(last_end), "\n"),
        };
        self.inserting(&[(at, &format!("{gap}day_returned = {day}{gap}fine_cents = {}", fine.0))])
    }

    /// The list, if it is written `loans = [...]` and not as `[[loans]]` tables.
    fn inline_list(&self) -> Option<&Node> {
        self.list.as_ref().filter(|list| list.key_place.span.end < list.place.span.start)
    }

    /// The text with each addition at its offset.
    fn inserting(&self, additions: &[(usize, &str)]) -> String {
        self.source.spliced(additions.iter().map(|&(at, text)| (at..at, text.to_owned())).collect())
    }
}
