//! Reads a small table's fields straight from Luau's memory.
//!
//! Drawing reads every object on every tick, and through the C API that takes five times as long. The
//! structs below are those of `lobject.h` in the one version of Luau that Cargo.toml allows. Each VM checks
//! them against the API as it starts, and reads nothing this way if they differ.

use std::ffi::{c_int, c_void};

use mlua::ffi;

use super::stack::{Slot, Stack};

#[repr(C)]
struct LuaTable {
    _header: [u8; 6],
    log2_nodes: u8,
    _mask: u8,
    item_count: c_int,
    _last_free: c_int,
    _metatable: *const c_void,
    items: *const Tagged,
    nodes: *const Field,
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
pub(crate) struct Field {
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

impl Field {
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

impl Stack<'_> {
    /// Calls `visit` with each place in the hash part of the table at `position`, if it has few enough.
    /// `visit` must not call into Lua, and so is given no way to.
    #[inline(always)]
    pub fn visit_fields(&self, position: usize, visit: impl FnMut(&Field)) -> bool {
        self.sandbox.raw.knows_layout.get() && self.visit_unchecked(position, visit)
    }

    #[inline(always)]
    fn visit_unchecked(&self, position: usize, visit: impl FnMut(&Field)) -> bool {
        const MOST: u8 = 64_u8.ilog2() as u8;
        if !self.is_table(position) {
            return false;
        }
        // SAFETY: the address of a table is that of its `LuaTable`, whose `nodes` always has 2 to the power of
        // `log2_nodes` places. The table is on the stack, and nothing changes it while `visit` runs.
        let fields = unsafe {
            let table = self.address(position).cast::<LuaTable>();
            let log2_nodes = (*table).log2_nodes;
            (log2_nodes <= MOST).then(|| std::slice::from_raw_parts((*table).nodes, 1 << log2_nodes))
        };
        fields.map(|fields| fields.iter().for_each(visit)).is_some()
    }

    /// Has the processor fetch the tables that a loop over the list at `position` comes to some time after
    /// `place`, if it calls this at each [`STRIDE`]. Among thousands, waiting for memory is half of the loop's time.
    #[inline]
    pub fn fetch_ahead(&self, position: usize, place: usize) {
        if !(self.sandbox.raw.knows_layout.get() && self.is_table(position)) {
            return;
        }
        // SAFETY: as in `visit_unchecked`; and `items` has `item_count` values, of which only tables are followed.
        unsafe {
            let list = self.address(position).cast::<LuaTable>();
            let tables = |first: usize| {
                let items = (first..(first + STRIDE).min((*list).item_count as usize))
                    .map(|at| &*(*list).items.add(at));
                items
                    .filter(|item| item.tag == ffi::LUA_TTABLE)
                    .map(|item| item.payload.address.cast::<LuaTable>())
            };
            // A table says where its fields are, so it is fetched a stride before them.
            tables(place + 2 * STRIDE).for_each(|table| {
                [0, 32].into_iter().for_each(|byte| fetch(table.wrapping_byte_add(byte).cast()))
            });
            for table in tables(place + STRIDE) {
                let fields = (0..=1 << (*table).log2_nodes.min(4)).step_by(2);
                fields.for_each(|field| fetch((*table).nodes.wrapping_add(field).cast()));
            }
        }
    }

    /// Notes whether a table that is made through the API reads back the same from memory.
    pub(super) fn check_layout(&mut self) {
        let (table, mut expected) = (self.top() + 1, Vec::new());
        self.push_table(0);
        for (name, value) in [("a", Slot::Number(0.5)), ("b", Slot::Bool(true)), ("c", Slot::Table)] {
            self.push_text(name);
            let glimpse = match value {
                Slot::Number(number) => (self.push_number(number), Glimpse::Number(number)).1,
                Slot::Bool(truth) => (self.push_bool(truth), Glimpse::Bool(truth)).1,
                _ => (self.push_copy(table), Glimpse::Address(self.address(table))).1,
            };
            expected.push((self.address(table + 1), glimpse));
            self.store(table);
        }
        self.visit_unchecked(table, |field| expected.retain(|entry| Some(*entry) != field.named()));
        self.sandbox.raw.knows_layout.set(expected.is_empty());
        self.truncate(table - 1);
    }
}

#[test]
fn layout_is_that_of_the_luau_in_use() {
    let vm = crate::sandbox::Vm::new(Default::default(), |_| 0).unwrap();
    assert!(vm.sandbox.raw.knows_layout.get());
}
