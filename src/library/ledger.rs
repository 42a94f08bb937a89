//! A ledger's loans, and finding one by its title.

use std::sync::Arc;

use super::Loan;
use crate::diagnostic::{Diagnostic, Result, Source, did_you_mean};
use crate::pack::{Node, name_key};

/// How many loans an error shows, for the user to choose from.
const MOST_SHOWN: usize = 10;

pub(crate) struct Ledger {
    pub source: Arc<Source>,
    pub loans: Vec<Loan>,
    /// The columns of a sheet that are no key of a loan.
    pub skipped: Vec<String>,
    /// The list of loans as TOML has it, which tells where to write a change.
    pub(super) list: Option<Node>,
}

/// What tells one loan from the others.
pub(crate) struct Wanted {
    pub title: String,
    pub borrower: Option<String>,
    /// Its position in the ledger, from 1.
    pub number: Option<usize>,
}

impl Ledger {
    /// The index of the one loan that is out and is `wanted`.
    pub fn find_out(&self, wanted: &Wanted) -> Result<usize> {
        let Wanted { title, borrower, number } = wanted;
        let (title_key, borrower_key) = (name_key(title.trim()), borrower.as_deref().map(name_key));
        let titled: Vec<_> =
            self.loans.iter().zip(1..).filter(|(loan, _)| name_key(&loan.title) == title_key).collect();
        let out = titled.iter().filter(|(loan, _)| loan.returned.is_none());
        let fitting = out.clone().filter(|(loan, position)| {
            number.is_none_or(|number| number == *position)
                && (borrower.is_none() || loan.borrower.as_deref().map(name_key) == borrower_key)
        });
        let label = |fault: Diagnostic, (loan, position): &(&Loan, usize)| {
            let borrower = loan.borrower.as_ref().map(|name| format!(", to {name}")).unwrap_or_default();
            fault.related(&loan.place, format!("loan {position}, lent on {}{borrower}", loan.taken))
        };
        let fault = match (fitting.clone().collect::<Vec<_>>().as_slice(), titled.last()) {
            ([(_, position)], _) => return Ok(position - 1),
            ([], None) => {
                let titles = self.loans.iter().filter(|loan| loan.returned.is_none()).map(|loan| &loan.title);
                Diagnostic::new(format!("`{title}` is not out: `{}` has no loan of it", self.source.name))
                    .maybe_hint(did_you_mean(title, titles))
            }
            ([], Some((last, _))) => match last.returned.filter(|_| out.clone().next().is_none()) {
                Some(day) => {
                    Diagnostic::new(format!("`{title}` is not out: it was returned on {day}")).at(&last.place)
                }
                None => out
                    .take(MOST_SHOWN)
                    .fold(Diagnostic::new(format!("`{title}` is not out on such a loan")), label),
            },
            (several, _) => {
                let fault = Diagnostic::new(format!("`{title}` matches {} loans", several.len()));
                fitting
                    .take(MOST_SHOWN)
                    .fold(fault.hint("say which, with `--borrower NAME` or `--loan N`"), label)
            }
        };
        Err(fault)
    }
}
