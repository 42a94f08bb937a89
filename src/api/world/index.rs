//! Knows where each object of one world is, whoever moves it and whenever.
//!
//! Lua tells nobody of a write to a field that a table has. So while the index lasts, it keeps each
//! object's box in the object's place, and gives the object a metatable that answers for those four
//! fields. Any write, and any look past the metatable, makes the object a plain table again. Only such
//! loose objects have to be read for the next search.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::rc::Rc;

use mlua::{RegistryKey, Table};
use rustc_hash::FxHashMap;

use crate::api::Api;
use crate::diagnostic::Result;
use crate::sandbox::{Slot, Stack};
use crate::world::{Bounds, Grid};

pub(super) const BOX: [&CStr; 4] = [c"x", c"y", c"width", c"height"];

/// Making an index costs about as much as looking at every object this many times.
const SEARCHES_TO_AN_INDEX: usize = 6;
/// Among so few objects, it never pays.
const FEW: usize = 16;

type Address = *const c_void;
type ReadBounds<'a> = &'a dyn Fn(&mut Stack, usize) -> Result<Bounds>;

pub(super) struct Index(Rc<Shared>);

struct Shared {
    api: Rc<Api>,
    /// The list of objects that was searched last, and how often since the index was last dropped.
    searched: Cell<(Address, usize)>,
    /// A table whose one item is the list that is indexed.
    kept_list: RegistryKey,
    filed: RefCell<Option<Filed>>,
    /// For the metatable of each class's instances, the one that stands in for it.
    stand_ins: RefCell<FxHashMap<Address, Option<RegistryKey>>>,
}

/// Objects are numbered by their places in the list.
struct Filed {
    grid: Grid,
    held: FxHashMap<Address, usize>,
    loose: Vec<usize>,
}

impl Index {
    pub fn new(api: &Rc<Api>) -> Result<Self> {
        let shared = Rc::new(Shared {
            api: api.clone(),
            searched: Cell::new((std::ptr::null(), 0)),
            kept_list: api.sandbox.lua().create_registry_value([false])?,
            filed: RefCell::default(),
            stand_ins: RefCell::default(),
        });
        let weak = Rc::downgrade(&shared);
        api.sandbox
            .on_reveal(move |stack, position| weak.upgrade().is_some_and(|it| it.let_go(stack, position)));
        Ok(Self(shared))
    }

    /// The places in `list` of the objects that overlap `area`, unless looking at them all is as quick.
    /// The object at `asker` is left loose, since its script is likely to go on using it.
    pub fn search(
        &self,
        stack: &mut Stack,
        [list, asker]: [usize; 2],
        area: &Bounds,
        read: ReadBounds,
    ) -> Result<Option<Vec<usize>>> {
        if self.0.searched.get().0 != stack.address(list) {
            self.drop_all(stack);
        }
        let searches = self.0.searched.get().1 + 1;
        self.0.searched.set((stack.address(list), searches));
        if !self.is_made() && searches > SEARCHES_TO_AN_INDEX && stack.length(list) > FEW {
            self.make(stack, list, read)?;
        }
        self.catch_up(stack, list, stack.address(asker), read)?;
        Ok(self.0.with_filed(|filed| filed.grid.overlapping(area)))
    }

    #[inline]
    pub fn is_made(&self) -> bool {
        self.0.filed.borrow().is_some()
    }

    /// Makes the object at `position` a plain table again.
    #[inline]
    pub fn let_go(&self, stack: &mut Stack, position: usize) {
        if self.is_made() {
            self.0.let_go(stack, position);
        }
    }

    /// Notes that the list at `list` has grown to `place`.
    pub fn add(&self, stack: &Stack, list: usize, place: usize) {
        if self.0.searched.get().0 == stack.address(list) {
            self.0.with_filed(|filed| filed.loose.push(place));
        }
    }

    /// Lets go of every object.
    pub fn drop_all(&self, stack: &mut Stack) {
        self.forget_searches();
        if !self.is_made() {
            return;
        }
        let top = stack.top();
        stack.push_kept(&self.0.kept_list);
        stack.push_item(top + 1, 1);
        for place in 1..=stack.length(top + 2) {
            if stack.push_item(top + 2, place) {
                self.0.let_go(stack, top + 3);
            }
            stack.truncate(top + 2);
        }
        stack.push_bool(false);
        stack.set_item(top + 1, 1);
        stack.truncate(top);
        self.0.filed.take();
    }

    pub fn forget_searches(&self) {
        self.0.searched.set((std::ptr::null(), 0));
    }

    fn make(&self, stack: &mut Stack, list: usize, read: ReadBounds) -> Result<()> {
        const SAMPLE: usize = 64;
        let (top, count, mut sizes) = (stack.top(), stack.length(list), Vec::new());
        for place in (1..=count).step_by((count / SAMPLE) | 1) {
            if stack.push_item(list, place) {
                sizes.push(read(stack, top + 1).map(|bounds| bounds.width.max(bounds.height))?);
            }
            stack.truncate(top);
        }
        // A script can run while a box is read, and search another list.
        if self.0.searched.get().0 == stack.address(list) && !self.is_made() {
            stack.push_kept(&self.0.kept_list);
            stack.push_copy(list);
            stack.set_item(top + 1, 1);
            stack.truncate(top);
            let held = FxHashMap::with_capacity_and_hasher(count, Default::default());
            self.0.filed.replace(Some(Filed { grid: Grid::new(sizes), held, loose: (1..=count).collect() }));
        }
        Ok(())
    }

    /// Files each loose object where it is now, and takes hold of it if it can.
    fn catch_up(&self, stack: &mut Stack, list: usize, asker: Address, read: ReadBounds) -> Result<()> {
        let (top, mut left) = (stack.top(), self.0.with_filed(|filed| filed.loose.len()).unwrap_or(0));
        stack.sandbox.spend(32 * left)?;
        while let Some(next) = left.checked_sub(1) {
            left = next;
            let Some(Some(place)) = self.0.with_filed(|filed| filed.loose.get(next).copied()) else { break };
            let bounds = stack.push_item(list, place).then(|| read(stack, top + 1)).transpose()?;
            let object = stack.address(top + 1);
            let is_held = object != asker && self.0.hold(stack, top + 1)?;
            stack.truncate(top);
            self.0.with_filed(|filed| {
                match bounds {
                    Some(bounds) => filed.grid.put(place, bounds),
                    None => filed.grid.remove(place),
                }
                if is_held {
                    filed.held.insert(object, place);
                }
                if (is_held || bounds.is_none()) && next < filed.loose.len() {
                    filed.loose.swap_remove(next);
                }
            });
        }
        Ok(())
    }
}

impl Shared {
    #[inline]
    fn with_filed<T>(&self, work: impl FnOnce(&mut Filed) -> T) -> Option<T> {
        self.filed.borrow_mut().as_mut().map(work)
    }

    /// Takes the box out of the object at `position`, if it is a class's own instance and has a box of its own.
    fn hold(self: &Rc<Self>, stack: &mut Stack, position: usize) -> Result<bool> {
        let (top, class) = (stack.top(), stack.metatable_address(position));
        if class.is_null() || !BOX.iter().all(|name| stack.has_writable_field(position, name)) {
            return Ok(false);
        }
        if !self.stand_ins.borrow().contains_key(&class) {
            let stand_in = self.stand_in(class)?;
            self.stand_ins.borrow_mut().insert(class, stand_in);
        }
        let stand_ins = self.stand_ins.borrow();
        let Some(stand_in) = &stand_ins[&class] else { return Ok(false) };
        for name in BOX {
            stack.push_nil();
            stack.set_own_field(position, name);
        }
        stack.push_kept(stand_in);
        stack.set_metatable(position, Some(top + 1));
        stack.truncate(top);
        Ok(true)
    }

    fn let_go(&self, stack: &mut Stack, position: usize) -> bool {
        let top = stack.top();
        let bounds = self.with_filed(|filed| {
            let place = filed.held.remove(&stack.address(position))?;
            filed.loose.push(place);
            Some(filed.grid.bounds(place))
        });
        let Some(Some(Bounds { x, y, width, height })) = bounds else { return false };
        stack.push_metafield(position, c"plain");
        if stack.get(top + 1) == Slot::Table {
            stack.set_metatable(position, Some(top + 1));
            for (name, value) in BOX.into_iter().zip([x, y, width, height]) {
                stack.push_number(value);
                stack.set_own_field(position, name);
            }
        }
        stack.truncate(top);
        true
    }

    #[cold]
    fn stand_in(self: &Rc<Self>, instances: Address) -> Result<Option<RegistryKey>> {
        let classes = self.api.classes.all();
        let Some(class) = classes.iter().find(|class| class.instances.to_pointer() == instances) else {
            return Ok(None);
        };
        let (sandbox, reader, writer) = (&self.api.sandbox, self.clone(), self.clone());
        let stand_in: Table = sandbox.lua().create_table_from([("plain", &class.instances)])?;
        stand_in.raw_set("__metatable", &class.table)?;
        stand_in.raw_set("__index", sandbox.native(move |stack| Ok(reader.read(stack)))?)?;
        let write = move |stack: &mut Stack| {
            if writer.let_go(stack, 1) {
                stack.store(1);
            }
            Ok(0)
        };
        stand_in.raw_set("__newindex", sandbox.native(write)?)?;
        self.api.classes.add_metatable(&stand_in, class);
        Ok(Some(sandbox.lua().create_registry_value(stand_in)?))
    }

    /// A held object's `__index`.
    fn read(&self, stack: &mut Stack) -> usize {
        let part: fn(Bounds) -> f64 = match stack.get(2) {
            Slot::Text(b"x") => |bounds| bounds.x,
            Slot::Text(b"y") => |bounds| bounds.y,
            Slot::Text(b"width") => |bounds| bounds.width,
            Slot::Text(b"height") => |bounds| bounds.height,
            _ => {
                stack.push_metafield(1, c"__metatable");
                stack.push_copy(2);
                stack.look_up(3);
                return 1;
            }
        };
        let bounds = self.with_filed(|filed| Some(filed.grid.bounds(*filed.held.get(&stack.address(1))?)));
        bounds.flatten().map(|bounds| stack.push_number(part(bounds))).map_or(0, |()| 1)
    }
}
