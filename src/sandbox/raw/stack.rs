//! Reads and pushes the values of one native call.

use std::any::Any;
use std::ffi::{CStr, c_int, c_void};
use std::rc::Rc;

use mlua::{RegistryKey, ffi};

use crate::sandbox::Sandbox;

/// Marks the userdata that holds an `Rc<dyn Any>`. mlua uses the tags 0 and 1.
pub(super) const OBJECT_TAG: c_int = 77;

/// A native function's arguments, and what it pushes above them. Positions count from 1.
/// Luau grows the stack as needed, and reads a position above the top as nil.
pub(crate) struct Stack<'a> {
    pub(super) state: *mut ffi::lua_State,
    pub sandbox: &'a Sandbox,
}

/// What is at one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Text(&'a [u8]),
    Table,
    Function,
    Userdata,
    Other,
}

impl Slot<'_> {
    /// What an error message calls it.
    pub fn describe(self) -> String {
        match self {
            Slot::Nil => "nil".into(),
            Slot::Bool(value) => value.to_string(),
            Slot::Number(value) => crate::sandbox::number_text(value),
            Slot::Text(text) => format!("the string \"{:.40}\"", String::from_utf8_lossy(text)),
            Slot::Table => "a table".into(),
            Slot::Function => "a function".into(),
            Slot::Userdata => "an object".into(),
            Slot::Other => "a coroutine".into(),
        }
    }
}

/// Keeps a position clear of the negative and pseudo indexes.
#[inline]
pub(super) fn index(position: usize) -> c_int {
    position.clamp(1, c_int::MAX as usize) as c_int
}

impl Stack<'_> {
    /// The position of the last value, which is how many there are.
    #[inline]
    pub fn top(&self) -> usize {
        // SAFETY: the state lives as long as the stack.
        unsafe { ffi::lua_gettop(self.state) as usize }
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Slot<'_> {
        let (state, at) = (self.state, index(position));
        // SAFETY: each value is read as the type that it has. A string stays where it is until it
        // leaves the stack, which takes `&mut self`.
        unsafe {
            match ffi::lua_type(state, at) {
                ffi::LUA_TNUMBER => Slot::Number(ffi::lua_tonumber(state, at)),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(state, at, &mut length);
                    Slot::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TNONE | ffi::LUA_TNIL => Slot::Nil,
                ffi::LUA_TBOOLEAN => Slot::Bool(ffi::lua_toboolean(state, at) != 0),
                ffi::LUA_TTABLE => Slot::Table,
                ffi::LUA_TFUNCTION => Slot::Function,
                ffi::LUA_TUSERDATA => Slot::Userdata,
                _ => Slot::Other,
            }
        }
    }

    /// The object at `position`, if `push_object` put a `T` there or in a table's `__index`.
    #[inline(always)]
    pub fn object<T: Any>(&self, position: usize) -> Option<Rc<T>> {
        self.own_object(index(position)).cloned().or_else(|| self.fronted_object(position))?.downcast().ok()
    }

    /// Like `object`, but only for userdata, and without taking a share in it.
    #[inline(always)]
    pub fn peek<T: Any>(&self, position: usize) -> Option<&T> {
        self.own_object(index(position))?.downcast_ref()
    }

    #[inline(always)]
    fn own_object(&self, at: c_int) -> Option<&Rc<dyn Any>> {
        // SAFETY: only `push_object` makes userdata with this tag, and it writes an `Rc<dyn Any>`.
        // It lives until it leaves the stack, which takes `&mut self`.
        unsafe { ffi::lua_touserdatatagged(self.state, at, OBJECT_TAG).cast::<Rc<dyn Any>>().as_ref() }
    }

    fn fronted_object(&self, position: usize) -> Option<Rc<dyn Any>> {
        // SAFETY: the name is a string that Luau always has, so nothing is allocated. What is found
        // is pushed, and is popped again.
        unsafe {
            if self.get(position) != Slot::Table
                || ffi::lua_checkstack(self.state, 2) == 0
                || ffi::luaL_getmetafield_(self.state, index(position), c"__index".as_ptr()) == 0
            {
                return None;
            }
            let object = self.own_object(-1).cloned();
            ffi::lua_pop(self.state, 1);
            object
        }
    }

    /// The number that `atom_of` gives the string at `position`; 0 for any other value.
    #[inline(always)]
    pub fn atom(&self, position: usize) -> u16 {
        let mut atom = 0;
        // SAFETY: for a value that is no string this does nothing.
        unsafe { ffi::lua_tostringatom(self.state, index(position), &mut atom) };
        atom.try_into().unwrap_or_else(|_| {
            if let Slot::Text(name) = self.get(position) { self.late_atom(name) } else { 0 }
        })
    }

    /// A string that mlua used before the sandbox was attached has no number.
    #[cold]
    fn late_atom(&self, name: &[u8]) -> u16 {
        std::str::from_utf8(name).map_or(0, self.sandbox.atom_of)
    }

    /// In a `__namecall` metamethod, that number for the name after the colon.
    #[inline(always)]
    pub fn method_atom(&self) -> u16 {
        let mut atom = 0;
        // SAFETY: where there is no name this does nothing.
        unsafe { ffi::lua_namecallatom(self.state, &mut atom) };
        atom.try_into().unwrap_or_else(|_| self.late_atom(self.method_name()))
    }

    /// In a `__namecall` metamethod, the name after the colon.
    #[inline]
    pub fn method_name(&self) -> &[u8] {
        // SAFETY: the name is null or a constant of the calling function, which is still running.
        unsafe {
            let name = ffi::lua_namecallatom(self.state, std::ptr::null_mut());
            if name.is_null() { &[] } else { CStr::from_ptr(name).to_bytes() }
        }
    }

    #[inline]
    pub fn push_nil(&self) {
        // SAFETY: pushing needs only a live state.
        unsafe { ffi::lua_pushnil(self.state) }
    }

    #[inline]
    pub fn push_bool(&self, value: bool) {
        // SAFETY: pushing needs only a live state.
        unsafe { ffi::lua_pushboolean(self.state, value.into()) }
    }

    #[inline]
    pub fn push_number(&self, value: f64) {
        // SAFETY: pushing needs only a live state.
        unsafe { ffi::lua_pushnumber(self.state, value) }
    }

    pub fn push_text(&self, text: &str) {
        // SAFETY: Luau copies the bytes, whose length is given.
        unsafe { ffi::lua_pushlstring_(self.state, text.as_ptr().cast(), text.len()) }
    }

    /// Pushes a value that mlua keeps in the registry.
    #[inline]
    pub fn push_kept(&self, key: &RegistryKey) {
        // SAFETY: the registry is a table, and any number is a valid key of it.
        unsafe { ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, key.id()) };
    }

    #[inline]
    pub fn push_copy(&self, position: usize) {
        // SAFETY: a position above the top reads as nil.
        unsafe { ffi::lua_pushvalue(self.state, index(position)) }
    }

    /// Pushes new userdata that owns `object`, with the table kept under `metatable`.
    pub fn push_object(&self, object: Rc<dyn Any>, metatable: &RegistryKey) {
        // SAFETY: the new block has the size of an `Rc<dyn Any>`, Luau aligns it to 8, and it is
        // written before anything can run its destructor. The metatable is checked to be a table.
        unsafe {
            let block = ffi::lua_newuserdatatagged(self.state, size_of::<Rc<dyn Any>>(), OBJECT_TAG);
            block.cast::<Rc<dyn Any>>().write(object);
            if ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, metatable.id()) == ffi::LUA_TTABLE {
                ffi::lua_setmetatable(self.state, -2);
            } else {
                ffi::lua_pop(self.state, 1);
            }
        }
    }

    /// Drops the values above `top`.
    #[inline]
    pub fn truncate(&mut self, top: usize) {
        // SAFETY: the stack only shrinks.
        unsafe { ffi::lua_settop(self.state, top.min(self.top()) as c_int) }
    }

    /// Moves the last value down to `position`, and those from there on up by one.
    pub fn move_last_to(&mut self, position: usize) {
        if (1..=self.top()).contains(&position) {
            // SAFETY: the position holds a value.
            unsafe { ffi::lua_insert(self.state, index(position)) }
        }
    }

    /// Drops the value at `position`.
    pub fn remove(&mut self, position: usize) {
        if (1..=self.top()).contains(&position) {
            // SAFETY: the position holds a value.
            unsafe { ffi::lua_remove(self.state, index(position)) }
        }
    }
}

pub(super) unsafe extern "C" fn drop_object(_: *mut ffi::lua_State, block: *mut c_void) {
    // SAFETY: Luau calls this once for each userdata that `push_object` made.
    unsafe { block.cast::<Rc<dyn Any>>().drop_in_place() }
}
