//! Where a function's branches meet again, and which of its registers matter from there on.

use crate::sandbox::{Opcode, Prototype};

/// A bit for each register.
pub(super) type Registers = u128;

/// The registers from `first` on.
pub(super) fn from(first: usize) -> Registers {
    Registers::MAX.unbounded_shl(first as u32)
}

/// Each has an item for each word of the code.
pub(super) struct Flow {
    /// Those that may be read before they are written again.
    pub live: Vec<Registers>,
    /// How many instructions lead here.
    pub ways_in: Vec<u8>,
}

struct Instruction {
    at: usize,
    reads: Registers,
    writes: Registers,
    ways_on: [Option<usize>; 2],
}

impl Flow {
    /// None, if the function has too many registers.
    pub fn new(prototype: &Prototype) -> Option<Self> {
        let length =
            Some(prototype.code.len()).filter(|_| prototype.registers <= Registers::BITS as usize)?;
        let mut flow = Self { live: vec![0; length], ways_in: vec![0; length] };
        let (mut instructions, mut next) = (Vec::new(), 0);
        while next < length {
            instructions.push(Instruction::read(&prototype.code, &mut next)?);
        }
        for &way_on in instructions.iter().flat_map(|instruction| &instruction.ways_on).flatten() {
            *flow.ways_in.get_mut(way_on)? = flow.ways_in.get(way_on)?.saturating_add(1);
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for Instruction { at, reads, writes, ways_on } in instructions.iter().rev() {
                let later = ways_on.iter().flatten().fold(0, |live, &way_on| live | flow.live[way_on]);
                let live = reads | (later & !writes);
                has_changed |= std::mem::replace(&mut flow.live[*at], live) != live;
            }
        }
        Some(flow)
    }
}

impl Instruction {
    /// It is as `follow.rs` has it, so one that ends a trace leads nowhere.
    fn read(code: &[u32], next: &mut usize) -> Option<Self> {
        use Opcode as O;
        let (at, word) = (*next, code[*next]);
        let [opcode, a, b, c] = word.to_le_bytes().map(usize::from);
        let opcode = Opcode::from_repr(opcode)?;
        *next += 1 + usize::from(opcode.has_extra_word());
        let range = |first: usize, count: usize| from(first) & !from(first + count);
        // As many as a call, a return or a list takes.
        let values =
            |first, count: usize| count.checked_sub(1).map_or(from(first), |count| range(first, count));
        let [ra, rb, rc] = [a, b, c].map(|register| range(register, 1));
        let jump = Some((at + 1).wrapping_add_signed((word as i32 >> 16) as isize));
        let (on, either) = ([Some(*next), None], [Some(*next), jump]);
        let (reads, writes, ways_on) = match opcode {
            O::Nop | O::PrepVarargs | O::Coverage | O::CloseUpvals => (0, 0, on),
            O::FastCall | O::FastCall1 | O::FastCall2 | O::FastCall2K | O::FastCall3 | O::FastPcall => {
                (0, 0, on)
            }
            O::LoadNil | O::LoadN | O::LoadK | O::LoadKx | O::GetGlobal | O::GetImport | O::GetUpval => {
                (0, ra, on)
            }
            O::NewTable | O::DupTable | O::NewClosure | O::DupClosure => (0, ra, on),
            O::LoadB => (0, ra, [Some(*next + c), None]),
            O::Capture => (if a < 2 { rb } else { 0 }, 0, on),
            O::Move | O::GetTableKs | O::GetTableN | O::Not | O::Minus | O::Length | O::AndK | O::OrK => {
                (rb, ra, on)
            }
            O::AddK | O::SubK | O::MulK | O::DivK | O::ModK | O::PowK | O::IDivK => (rb, ra, on),
            O::SubRk | O::DivRk => (rc, ra, on),
            O::Add | O::Sub | O::Mul | O::Div | O::Mod | O::Pow | O::IDiv => (rb | rc, ra, on),
            O::GetTable | O::And | O::Or => (rb | rc, ra, on),
            O::Concat => (from(b) & !from(c + 1), ra, on),
            O::SetUpval => (ra, 0, on),
            O::SetTable => (ra | rb | rc, 0, on),
            O::SetTableKs | O::SetTableN => (ra | rb, 0, on),
            O::SetList => (ra | values(b, c), 0, on),
            O::NameCall => (rb, range(a, 2), on),
            O::Call | O::CallFb => (ra | values(a + 1, b), from(a), on),
            O::GetVarargs => (0, values(a, b), on),
            O::Return => (values(a, b), 0, [None; 2]),
            O::Jump | O::JumpBack | O::ForGPrep | O::ForGPrepInext | O::ForGPrepNext => (0, 0, [jump, None]),
            O::JumpIf | O::JumpIfNot | O::JumpXEqKNil | O::JumpXEqKB | O::JumpXEqKN | O::JumpXEqKS => {
                (ra, 0, either)
            }
            O::JumpIfEq | O::JumpIfLe | O::JumpIfLt | O::JumpIfNotEq | O::JumpIfNotLe | O::JumpIfNotLt => {
                (ra | range(*code.get(at + 1)? as usize, 1), 0, either)
            }
            O::ForNPrep | O::ForNLoop => (range(a, 3), 0, either),
            O::ForGLoop => (range(a, 3), from(a + 3), either),
            O::Break | O::SetGlobal | O::NativeCall | O::JumpX => (0, 0, [None; 2]),
            O::GetUdataKs | O::SetUdataKs | O::NameCallUdata | O::NewClassMember | O::CmpProto => {
                (0, 0, [None; 2])
            }
        };
        Some(Self { at, reads, writes, ways_on })
    }
}
