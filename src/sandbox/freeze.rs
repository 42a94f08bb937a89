//! Makes scripts pure: what they can reach cannot change.

use mlua::{Function, Table, Value};

use super::hints::USE_STATE;
use super::raw::Watch;
use super::{Sandbox, Stack};
use crate::diagnostic::{Diagnostic, Result};

impl Sandbox {
    /// Makes every table that `root` can reach read-only, and watches every local that it could assign.
    pub fn freeze(&self, root: &Table) -> Result<()> {
        self.visit(root, false)
    }

    /// Freezes the host's own tables, whose functions may hold what a script's may not.
    pub(super) fn freeze_trusted(&self, root: &Table) -> Result<()> {
        self.visit(root, true)
    }

    fn visit(&self, root: &Table, is_trusted: bool) -> Result<()> {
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
                    if let Some(metatable) = table.metatable() {
                        if !metatable.raw_get::<Value>("__mode")?.is_nil() {
                            return Err(captures("a weak table"));
                        }
                        reach(Value::Table(metatable))?;
                    }
                }
                Value::Function(_) if is_trusted => {}
                Value::Function(function) => self.visit_function(&function, &reach)?,
                Value::Thread(_) => return Err(captures("a coroutine")),
                _ if is_trusted => {}
                _ => return Err(captures("an object of the host")),
            }
        }
        Ok(())
    }

    fn visit_function(&self, function: &Function, reach: &impl Fn(Value) -> mlua::Result<()>) -> Result<()> {
        let lua = self.lua();
        let source = function.info().source.unwrap_or_default();
        let is_script = self.place(source.trim_start_matches('='), 1).is_some();
        if let Some(globals) = function.environment().filter(|_| is_script) {
            reach(Value::Table(globals))?;
        }
        for number in 1.. {
            let Some(upvalue) = self.upvalue(function, number)? else { break };
            if !is_script {
                // The host's functions hold userdata; only its iterators hold anything else.
                return if upvalue.value.is_userdata() { Ok(()) } else { Err(captures("an iterator")) };
            }
            if upvalue.is_assignable {
                let (function, value) =
                    (lua.create_registry_value(function)?, lua.create_registry_value(&upvalue.value)?);
                self.has_watched.set(true);
                self.watched.borrow_mut().push(Watch { name: upvalue.name, function, number, value });
            }
            reach(upvalue.value)?;
        }
        Ok(())
    }

    /// Whether any frozen script has a local that it could assign. Few have.
    #[inline]
    pub fn has_watched_locals(&self) -> bool {
        self.has_watched.get()
    }

    /// Fails if a frozen script has changed one of its locals, and undoes the change.
    pub fn check_watched_locals(&self, stack: &mut Stack) -> Result<()> {
        self.check_locals_of("a battle script", stack)
    }

    /// The same, for a script that the error calls `who`.
    pub fn check_locals_of(&self, who: &str, stack: &mut Stack) -> Result<()> {
        let watched = self.watched.borrow();
        let changed =
            watched.iter().fold(None, |first, watch| first.or(watch.restore(stack).then_some(watch)));
        let Some(watch) = changed else { return Ok(()) };
        let fault = Diagnostic::new(format!("{who} cannot change its file's local `{}`", watch.name));
        let function: Function = self.lua().registry_value(&watch.function)?;
        let place = stack.place().or_else(|| self.definition(&function));
        Err(fault.hint(USE_STATE).maybe_at(place.as_ref()))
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

fn captures(what: &str) -> Diagnostic {
    Diagnostic::new(format!("this script keeps {what} between calls"))
        .hint("make it inside the hook that uses it")
}
