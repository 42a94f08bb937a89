//! Reports on a ledger, and lends and takes back its books.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::Engine;
use crate::api::library::Assessor;
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::library::{DateOrder, Day, Ledger, Loan, LoanStatus, NewLoan, Wanted, WrittenDay, is_sheet};
use crate::pack::files::{Lock, cannot, display_name, folder_of, read_source, write_atomically};
use crate::pack::{name_key, toml};

/// The loans that share one job's limits, so that a long ledger is not taken for an endless loop.
const LOANS_PER_JOB: usize = 10_000;

/// A loan, and how it stands.
pub(crate) type LoanWithStatus = (Loan, LoanStatus);

/// The library's front desk, for one ledger.
pub(crate) struct Desk<'a> {
    pub engine: &'a Engine,
    pub path: &'a Path,
    pub date_order: Option<DateOrder>,
}

impl Desk<'_> {
    /// Every loan, and the columns that were skipped.
    pub fn report(&self, today: Day) -> Result<(Vec<LoanWithStatus>, Vec<String>), Diagnostics> {
        let Ledger { loans, skipped, .. } = self.open()?;
        let statuses = self.engine.statuses(&loans, today)?;
        Ok((loans.into_iter().zip(statuses).collect(), skipped))
    }

    /// Records a loan and the day that it is due, in a new ledger if there is none.
    pub fn borrow(&self, mut new: NewLoan) -> Result<LoanWithStatus, Diagnostics> {
        let loan = self.read(Source::new("<the new loan>", new.toml()))?.loans.remove(0);
        let status = self.engine.status(&loan, new.taken.day)?;
        new.due = Some(new.taken.with(status.day_due));
        let _lock = self.lock()?;
        let ledger = if self.is_new() { self.read(Source::new("", ""))? } else { self.open()? };
        self.save(&ledger.with_loan(&new))?;
        Ok((loan, status))
    }

    fn is_new(&self) -> bool {
        self.path.try_exists().is_ok_and(|exists| !exists)
    }

    /// A ledger that this one's name may be a slip for, if this one does not exist.
    pub fn near_namesake(&self) -> Option<PathBuf> {
        let stem = |path: &Path| name_key(&path.file_stem().unwrap_or_default().to_string_lossy());
        let (typed, limits) = (stem(self.path), &self.engine.packs().limits);
        let is_near =
            |path: &Path| strsim::osa_distance(&typed, &stem(path)) <= (typed.chars().count() / 4).min(2);
        let is_ledger = |path: &Path| {
            let table = || toml::parse(&read_source(path, limits).ok()?).ok();
            path.is_file() && table().is_some_and(|table| table.contains_key("loans"))
        };
        let beside = folder_of(self.path).read_dir().ok().filter(|_| self.is_new())?.flatten();
        beside
            .map(|entry| self.path.with_file_name(entry.file_name()))
            .filter(|path| is_near(path) && is_ledger(path))
            .min()
    }

    /// Records a return, and its fine.
    pub fn take_back(&self, wanted: &Wanted, today: WrittenDay) -> Result<LoanWithStatus, Diagnostics> {
        self.check_exists()?;
        let _lock = self.lock()?;
        let mut ledger = self.open()?;
        let index = ledger.find_out(wanted)?;
        let mut loan = ledger.loans.swap_remove(index);
        let day = loan.check_return(loan.taken.with(today.day)).map_err(|fault| fault.at(&loan.place))?;
        loan.returned = Some(day);
        let status = self.engine.status(&loan, day.day)?;
        self.save(&ledger.with_return(index, day, status.fine))?;
        Ok((loan, status))
    }

    fn check_exists(&self) -> Result<()> {
        let hint = || self.near_namesake().map(|other| format!("did you mean `{}`?", display_name(&other)));
        self.path.metadata().map(drop).map_err(|error| cannot("read", self.path, &error).maybe_hint(hint()))
    }

    fn open(&self) -> Result<Ledger, Diagnostics> {
        self.check_exists()?;
        self.read(read_source(self.path, &self.engine.packs().limits)?)
    }

    fn read(&self, source: Arc<Source>) -> Result<Ledger, Diagnostics> {
        Ledger::read(source, &|name| Ok(self.engine.api.reader().book_type(name)?), self.date_order)
    }

    fn save(&self, text: &str) -> Result<()> {
        write_atomically(self.path, text.as_bytes())
    }

    fn lock(&self) -> Result<Lock> {
        let name = display_name(self.path);
        if is_sheet(self.path) {
            return Err(Diagnostic::new(format!(
                "`{name}` is a spreadsheet, and only a TOML ledger can be changed"
            ))
            .hint("edit it in the spreadsheet, or keep the loans in a .toml file"));
        }
        Lock::wait_for(self.path)
    }
}

impl Engine {
    fn status(&self, loan: &Loan, today: Day) -> Result<LoanStatus> {
        Assessor::new(&self.api).status(loan, today)
    }

    /// How each loan stands. A faulty script is reported once, for its first loan.
    fn statuses(&self, loans: &[Loan], today: Day) -> Result<Vec<LoanStatus>, Diagnostics> {
        let (sandbox, mut assessor) = (&self.api.sandbox, Assessor::new(&self.api));
        let (mut statuses, mut faults, mut faulty) = (Vec::new(), Diagnostics::default(), Vec::new());
        for loans in loans.chunks(LOANS_PER_JOB) {
            sandbox.job(|| {
                for loan in loans.iter().take_while(|_| sandbox.overrun().is_none()) {
                    if !faulty.contains(&&loan.book_type.name) {
                        match faults.keep(assessor.status(loan, today)) {
                            Some(status) => statuses.push(status),
                            None => faulty.push(&loan.book_type.name),
                        }
                    }
                }
            });
            if sandbox.overrun().is_some() {
                break;
            }
        }
        faults.or(statuses)
    }

    /// Lends a book of each type on each day of a week, and asks how it stands early and late.
    pub(crate) fn try_book_types(&self) -> Result<(), Diagnostics> {
        const A_MONDAY: i32 = 8_400;
        let mut faults = Diagnostics::default();
        for name in
            self.api.reader().book_type_names().into_iter().take_while(|_| !self.api.sandbox.is_series_over())
        {
            let Some(book_type) = faults.keep(self.api.reader().book_type(&name).map(Rc::new)) else {
                continue;
            };
            let place = Source::new("<a trial>", format!("a loan of the type `{name}`")).line(1);
            let day = |number: f64| Day::new(f64::from(A_MONDAY) + number).unwrap_or_default();
            let try_loan = |weekday: i32| {
                let loan = Loan::sample(book_type.clone(), day(weekday.into()), &place);
                let due = f64::from(weekday) + f64::from(book_type.loan_days);
                let days = [weekday.into(), due, due + 1.0, due + 2.0, due + 7.0, due + 45.0, due + 400.0];
                days.into_iter().try_for_each(|today| self.status(&loan, day(today)).map(drop))
            };
            faults.keep(self.api.sandbox.job(|| (0..7).try_for_each(try_loan)));
        }
        faults.or(())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Engine, Limits, Options, Packs, Source};

    #[test]
    fn trial_finds_a_fault_that_shows_only_when_late() {
        let base = Packs::load(&[""; 0], Limits::default()).unwrap();
        let script = "local Half = Book:extend('half')
            function Half:compute_fine(today) return math.max(0, self:days_overdue(today)) / 2 end
            return Half";
        let faulty = base.with(Source::new("half.lua", script)).unwrap();
        let [sound, faulty] =
            [base, faulty].map(|packs| Engine::new(packs, Options::default()).unwrap().try_book_types());
        assert!(sound.is_ok());
        assert!(faulty.unwrap_err().to_string().contains("`compute_fine` returned 0.5"));
    }
}
