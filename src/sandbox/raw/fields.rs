//! Reads a table straight from Luau's memory.
//!
//! Drawing reads every object on every tick, and through the C API that takes five times as long. The
//! structs below are those of `lobject.h` in the one version of Luau that Cargo.toml allows. Each VM checks
//! them against the API as it starts, and reads nothing this way if they differ.

use std::ffi::{c_int, c_void};
use std::marker::PhantomData;

use mlua::ffi;

use super::stack::Stack;

#[repr(C)]
struct LuaTable {
    _header: [u8; 6],
    log2_nodes: u8,
    _mask: u8,
    item_count: c_int,
    _last_free: c_int,
    metatable: *const c_void,
    items: *const Tagged,
    nodes: *const HashEntry,
}

#[repr(C)]
#[derive(Clone, Copy)]
union Payload {
    address: *const c_void,
    number: f64,
    truth: c_int,
}

#[repr(C)]
struct Tagged {
    payload: Payload,
    _extra: c_int,
    /// Of a key, only the low four bits.
    tag: c_int,
}

/// One place in a table's hash part, which may be empty.
#[repr(C)]
pub(crate) struct HashEntry {
    value: Tagged,
    key: Tagged,
}

/// A field's value. An address tells it from all others that are alive, and must not reach a script.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Glimpse {
    Number(f64),
    Bool(bool),
    Address(*const c_void),
}

impl HashEntry {
    /// The address of its name, and its value, unless it is empty or its key is no string.
    #[inline(always)]
    pub fn named(&self) -> Option<(*const c_void, Glimpse)> {
        if self.key.tag & 15 != ffi::LUA_TSTRING {
            return None;
        }
        let (key, value) = (self.key.payload, self.value.payload);
        // SAFETY: each payload is read as what its tag says. No script can make a value of another type.
        unsafe {
            let glimpse = match self.value.tag {
                ffi::LUA_TNUMBER => Glimpse::Number(value.number),
                ffi::LUA_TBOOLEAN => Glimpse::Bool(value.truth != 0),
                ffi::LUA_TSTRING.. => Glimpse::Address(value.address),
                _ => return None,
            };
            Some((key.address, glimpse))
        }
    }
}

/// How many items of a list are fetched ahead at a time.
pub(crate) const STRIDE: usize = 8;

#[inline(always)]
fn fetch(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing that a program can see, so any address will do.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address, std::arch::x86_64::_MM_HINT_T0)
    };
}

/// A table that the stack keeps alive. The stack is borrowed meanwhile, so no script runs and changes it.
#[derive(Clone, Copy)]
pub(crate) struct TableView<'a>(*const LuaTable, PhantomData<&'a mut ()>);

impl<'a> TableView<'a> {
    #[inline(always)]
    pub fn metatable_address(self) -> *const c_void {
        // SAFETY: the table is alive.
        unsafe { (*self.0).metatable }
    }

    /// Each place of its hash part.
    #[inline(always)]
    pub fn fields(self) -> &'a [HashEntry] {
        // SAFETY: the table is alive, and `nodes` always has 2 to the power of `log2_nodes` places.
        unsafe { std::slice::from_raw_parts((*self.0).nodes, 1 << (*self.0).log2_nodes) }
    }

    /// How many items its array part has room for.
    #[inline(always)]
    pub fn item_count(self) -> usize {
        // SAFETY: the table is alive.
        unsafe { (*self.0).item_count as usize }
    }

    /// Its item `number`, if that is a table and lies in the array part.
    #[inline(always)]
    pub fn item(self, number: usize) -> Option<Self> {
        let index = number.checked_sub(1).filter(|&index| index < self.item_count())?;
        // SAFETY: `items` has `item_count` values. A table's payload is its address, and this table keeps it alive.
        unsafe {
            let item = &*(*self.0).items.add(index);
            (item.tag == ffi::LUA_TTABLE).then(|| Self(item.payload.address.cast(), PhantomData))
        }
    }

    /// Has the processor fetch the tables that a loop over this list comes to some time after its item `number`.
    /// Among thousands, waiting for memory is half of the loop's time.
    #[inline(always)]
    pub fn fetch_ahead(self, number: usize) {
        // A table says where its fields are, so it is fetched a stride before them.
        if let Some(far) = self.item(number + 2 * STRIDE) {
            [0, 32].into_iter().for_each(|byte| fetch(far.0.wrapping_byte_add(byte).cast()));
        }
        if let Some(fields) = self.item(number + STRIDE).map(Self::fields) {
            (0..=fields.len().min(16) / 2)
                .for_each(|pair| fetch(fields.as_ptr().wrapping_add(2 * pair).cast()));
        }
    }
}

impl Stack<'_> {
    /// The table at `position`, if it is one and its layout is known.
    #[inline(always)]
    pub fn view_table(&mut self, position: usize) -> Option<TableView<'_>> {
        let is_viewable = self.sandbox.raw.knows_layout.get() && self.is_table(position);
        is_viewable.then(|| TableView(self.address(position).cast(), PhantomData))
    }

    /// Notes whether a table that is made through the API reads back the same from memory.
    pub(super) fn check_layout(&mut self) {
        self.push_table(1);
        let (table, address) = (self.top(), self.address(self.top()));
        let mut expected = Vec::new();
        for (name, value) in
            [("a", Glimpse::Number(0.5)), ("b", Glimpse::Bool(true)), ("c", Glimpse::Address(address))]
        {
            self.push_text(name);
            match value {
                Glimpse::Number(number) => self.push_number(number),
                Glimpse::Bool(truth) => self.push_bool(truth),
                Glimpse::Address(_) => self.push_copy(table),
            }
            expected.push((self.address(table + 1), value));
            self.store(table);
        }
        self.push_copy(table);
        self.set_item(table, 1);
        self.set_metatable(table, Some(table));
        let view = TableView(address.cast(), PhantomData);
        // No pointer in it is followed until what lies beside that has proved right.
        let is_known = (view.metatable_address(), view.item_count()) == (address, 1)
            // SAFETY: the table is alive, and has more than this many bytes.
            && unsafe { (*view.0).log2_nodes } == 2
            && view.item(1).is_some_and(|item| item.0 == view.0)
            && expected.iter().all(|entry| view.fields().iter().any(|field| field.named() == Some(*entry)));
        self.sandbox.raw.knows_layout.set(is_known);
        self.truncate(table - 1);
    }
}

#[test]
fn layout_is_that_of_the_luau_in_use() {
    let vm = crate::sandbox::Vm::new(Default::default(), |_| 0).unwrap();
    assert!(vm.sandbox.raw.knows_layout.get());
}
