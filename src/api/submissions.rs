//! Loads a submission's scripts beside the teacher's, so that it has names of its own and can change nothing of theirs.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Table, Value};

use super::Api;
use super::class::{Class, Family};
use super::modules::ScriptKey;
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::pack::{Section, last_part, name_key};
use crate::roster::Roster;

#[derive(Default)]
pub(super) struct Loaded {
    pub roster: OnceCell<Roster>,
    data: OnceCell<Table>,
}

impl Api {
    /// Loads a submission, unless that has been done, and returns its faults. Each script has a job's limits.
    pub fn load_submission(&self, number: usize) -> Diagnostics {
        let packs = self.packs_for(Some(number));
        let (pack, mut faults) = (packs.list.len() - 1, packs.faults.clone());
        if self.submissions[number].roster.get().is_some() {
            return Diagnostics::default();
        }
        let (scripts, first_class) = (&packs.list[pack].folder.scripts, self.classes.next_id());
        for (name, source) in scripts {
            if faults.keep(self.sandbox.job(|| self.module(Some(number), pack, name))).is_none() {
                // A class that is half made could pass for whole.
                self.classes.forget_submitted(source);
            }
        }
        for class in (first_class..self.classes.next_id()).filter_map(|id| self.classes.get(id)) {
            if let (Err(fault), Some(place)) = (self.sandbox.job(|| self.freeze(&class)), &class.place) {
                self.classes.forget_submitted(&place.source);
                for (name, _) in scripts.iter().filter(|(_, source)| Arc::ptr_eq(source, &place.source)) {
                    self.modules.fail(
                        ScriptKey { submission: Some(number), pack, name: name.clone() },
                        fault.clone(),
                    );
                }
                faults.push(fault);
            }
        }
        self.submissions[number]
            .roster
            .get_or_init(|| Roster::read(self.reader_for(Some(number)), &mut faults));
        faults.distinct()
    }

    /// Runs `work`, in which scripts look names up as those of `submission` do.
    #[inline]
    pub(super) fn as_author<T>(&self, submission: Option<usize>, work: impl FnOnce() -> T) -> T {
        let outer = self.author.replace(submission);
        let result = work();
        self.author.set(outer);
        result
    }

    /// The globals in which a submission's scripts differ from the others.
    pub(super) fn globals_of(&self, number: usize) -> Result<Vec<(&'static str, Value)>> {
        let (packs, data) = (self.packs_for(Some(number)), &self.submissions[number].data);
        if data.get().is_none()
            && packs.content.entries(Section::Data).any(|entry| packs.list[entry.pack].is_submission)
        {
            data.set(self.data_of(packs)?).ok();
        }
        Ok(data.get().map(|data| ("data", Value::Table(data.clone()))).into_iter().collect())
    }

    /// The class that `submission`, or else the teacher, means by `name`.
    pub(super) fn class_for(
        &self,
        submission: Option<usize>,
        family: &Family,
        name: &str,
    ) -> Result<Rc<Class>> {
        let assignment = self.packs.assignment.as_ref();
        let Some(number) = submission.or(assignment.map(|_| 0)) else { return self.class(family, name) };
        let own = || match self.classes.submitted(number, family, name) {
            Some(class) => Some(Ok(class)),
            None => self.failure_to_define(Some(number), name).map(Err),
        };
        let teachers = self.class(family, name);
        let is_local = teachers.as_ref().is_ok_and(|class| class.pack.is_none());
        match assignment {
            _ if is_local && submission.is_none() => teachers,
            Some(assignment) if assignment.lists(name) => {
                own().unwrap_or_else(|| Err(not_handed_in(family.noun, name)))
            }
            Some(assignment)
                if submission.is_none()
                    && teachers.is_ok()
                    && !assignment.asks_for(family.section(), name) =>
            {
                teachers
            }
            _ => own().unwrap_or(teachers),
        }
    }

    /// `require`, where there are submissions.
    pub(super) fn require_in_class(&self, name: &str, caller: &Arc<Source>) -> Result<Value> {
        let is_marked =
            self.packs.list.last().is_some_and(|pack| pack.is_submission && pack.folder.holds(caller));
        if let Some(number) = self.author.get().or(is_marked.then_some(0)) {
            return self
                .submitted_module(number, name, caller)
                .unwrap_or_else(|| self.lent_module(number, name, caller));
        }
        let teachers =
            || self.teachers_module(name, caller).and_then(|(pack, name)| self.module(None, pack, name));
        // While the teacher's scripts load, they are not yet safe from a student's.
        let Some(assignment) =
            self.packs.assignment.as_ref().filter(|_| self.modules.loading_pack().is_none())
        else {
            return teachers();
        };
        // One who hands in a single file has named it after themselves.
        let by_class = || {
            let class = self
                .classes
                .all()
                .iter()
                .find_map(|base| self.classes.submitted(0, base.family, last_part(name)))?;
            Some(Ok(Value::Table(class.table.clone())))
        };
        let own = || self.submitted_module(0, name, caller).or_else(by_class);
        match teachers() {
            Ok(module) if let Some(class) = self.class_in(&module) => {
                Ok(Value::Table(self.class_for(None, class.family, &class.name)?.table.clone()))
            }
            _ if assignment.lists(last_part(name)) => {
                own().unwrap_or_else(|| Err(not_handed_in("script", name)))
            }
            Err(fault) => own().unwrap_or(Err(fault)),
            module => module,
        }
    }

    /// A submission's script at this path; or else of this name, in any folder and letter case.
    fn submitted_module(&self, number: usize, name: &str, caller: &Arc<Source>) -> Option<Result<Value>> {
        let list = &self.packs_for(Some(number)).list;
        let scripts =
            || list[list.len() - 1].folder.scripts.iter().filter(|(_, source)| !Arc::ptr_eq(source, caller));
        let is_teachers = self.author.get().is_some() && self.teachers_module(name, caller).is_ok();
        let path = name_key(name.trim_start_matches("scripts/")).replace('.', "/");
        let is_namesake = |own: &str| !is_teachers && name_key(last_part(own)) == last_part(&path);
        let found = scripts()
            .find(|(own, _)| name_key(own) == path)
            .or_else(|| scripts().find(|(own, _)| is_namesake(own)));
        Some(self.module(Some(number), list.len() - 1, found?.0))
    }

    /// A script of the teacher's or the base's, for a submission: a class that it cannot change, or a module of its own.
    fn lent_module(&self, number: usize, name: &str, caller: &Arc<Source>) -> Result<Value> {
        let (pack, script) = self.teachers_module(name, caller)?;
        let module = self.module(None, pack, script)?;
        let class = self.class_in(&module);
        let names = [last_part(script), class.as_ref().map_or("", |class| &class.name)];
        if self.packs.assignment.iter().any(|assignment| names.iter().any(|name| assignment.lists(name))) {
            return Err(Diagnostic::new(format!(
                "the script `{name}` is yours to write, so it cannot be required"
            )));
        }
        let Some(class) = class else { return self.module(Some(number), pack, script) };
        class.lineage().for_each(|class| class.table.set_readonly(true));
        Ok(module)
    }

    fn class_in(&self, module: &Value) -> Option<Rc<Class>> {
        let table = module.as_table()?;
        self.classes.of(table).filter(|class| class.table == *table)
    }
}

fn not_handed_in(what: &str, name: &str) -> Diagnostic {
    Diagnostic::new(format!("the submission has no {what} `{name}`")).missing(name)
}
