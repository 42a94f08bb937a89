//! Makes scripts pure: what they can reach cannot change.

use mlua::{Function, Table, Value};

use super::hints::USE_STATE;
use super::raw::Upvalue;
use super::{Sandbox, Slot, Stack};
use crate::diagnostic::{Diagnostic, Result};

impl Sandbox {
    /// Makes every table that `root` can reach read-only, and every local that its functions have captured.
    /// An error calls their script `owner`.
    pub fn freeze(&self, root: &Table, owner: &'static str) -> Result<()> {
        self.visit(root, Some(owner))
    }

    /// Freezes the host's own tables, whose functions may hold what a script's may not.
    pub(super) fn freeze_trusted(&self, root: &Table) -> Result<()> {
        self.visit(root, None)
    }

    fn visit(&self, root: &Table, owner: Option<&'static str>) -> Result<()> {
        // A Lua list, because mlua can hold only so many values at once.
        let pending = self.lua().create_sequence_from([root])?;
        let reach = |value: Value| {
            let is_new = !value.is_string() && !value.to_pointer().is_null();
            if is_new && self.frozen.borrow_mut().insert(value.to_pointer()) {
                pending.raw_push(value)
            } else {
                Ok(())
            }
        };
        self.frozen.borrow_mut().insert(root.to_pointer());
        while pending.raw_len() > 0 {
            self.spend(1)?;
            match pending.raw_pop()? {
                Value::Table(table) => {
                    table.for_each(|key, value| reach(key).and(reach(value)))?;
                    table.set_readonly(true);
                    table.metatable().map(Value::Table).map(reach).transpose()?;
                }
                Value::Function(function) if let Some(owner) = owner => {
                    self.visit_function(&function, owner, &reach)?
                }
                Value::Thread(_) => return Err(captures("a coroutine")),
                _ if owner.is_none() => {}
                _ => return Err(captures("an object of the host")),
            }
        }
        Ok(())
    }

    fn visit_function(
        &self,
        function: &Function,
        owner: &'static str,
        reach: &impl Fn(Value) -> mlua::Result<()>,
    ) -> Result<()> {
        let source = function.info().source.unwrap_or_default();
        let is_script = self.place(source.trim_start_matches('='), 1).is_some();
        if let Some(globals) = function.environment().filter(|_| is_script) {
            reach(Value::Table(globals))?;
        }
        for number in 1.. {
            let Some((name, value)) = self.upvalue(function, number)? else { break };
            if !is_script {
                // The host's functions hold userdata; only its iterators hold anything else.
                return if value.is_userdata() { Ok(()) } else { Err(captures("an iterator")) };
            }
            let local = Upvalue { function: self.pin(function)?, number, owner };
            self.frozen_locals.borrow_mut().entry(name).or_default().push(local);
            reach(value)?;
        }
        Ok(())
    }

    /// Runs `hook`; if it `is_pure`, as one that may catch only its own errors and make nothing new.
    #[inline]
    pub fn with_purity<T>(&self, is_pure: bool, hook: impl FnOnce() -> T) -> T {
        let outer = self.is_pure.replace(is_pure);
        let result = hook();
        self.is_pure.set(outer);
        result
    }

    pub fn is_pure(&self) -> bool {
        self.is_pure.get()
    }

    /// Guards what would let a pure hook depend on more than its answers.
    pub fn refuse_if_pure(&self, what: &str) -> Result<()> {
        if self.is_pure.get() {
            Err(Diagnostic::new(format!("a battle's hook cannot call {what}"))
                .note("nor can a book's method"))
        } else {
            Ok(())
        }
    }
}

/// Fails if the caller's local that is named at position 1 is frozen.
pub(super) fn check_assignment(stack: &mut Stack) -> Result<usize> {
    let frozen = stack.sandbox.frozen_locals.borrow();
    let Slot::Text(name) = stack.get(1) else { return Ok(0) };
    let Some((name, namesakes)) = frozen.get_key_value(name) else { return Ok(0) };
    stack.sandbox.spend(namesakes.len())?;
    let Some(Upvalue { owner, .. }) = stack.shared_with_caller(name, namesakes) else { return Ok(0) };
    let name = String::from_utf8_lossy(name);
    Err(Diagnostic::new(format!("{owner} cannot change its file's local `{name}`")).hint(USE_STATE))
}

fn captures(what: &str) -> Diagnostic {
    Diagnostic::new(format!("this script keeps {what} between calls"))
        .hint("make it inside the hook that uses it")
}
