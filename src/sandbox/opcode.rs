//! Luau's instructions, in the order of its `Bytecode.h`.

#[derive(Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[rustfmt::skip]
pub(crate) enum Opcode {
    Nop, Break, LoadNil, LoadB, LoadN, LoadK, Move, GetGlobal, SetGlobal, GetUpval, SetUpval, CloseUpvals,
    GetImport, GetTable, SetTable, GetTableKs, SetTableKs, GetTableN, SetTableN, NewClosure, NameCall, Call,
    Return, Jump, JumpBack, JumpIf, JumpIfNot, JumpIfEq, JumpIfLe, JumpIfLt, JumpIfNotEq, JumpIfNotLe,
    JumpIfNotLt, Add, Sub, Mul, Div, Mod, Pow, AddK, SubK, MulK, DivK, ModK, PowK, And, Or, AndK, OrK, Concat,
    Not, Minus, Length, NewTable, DupTable, SetList, ForNPrep, ForNLoop, ForGLoop, ForGPrepInext, FastCall3,
    ForGPrepNext, NativeCall, GetVarargs, DupClosure, PrepVarargs, LoadKx, JumpX, FastCall, Coverage, Capture,
    SubRk, DivRk, FastCall1, FastCall2, FastCall2K, ForGPrep, JumpXEqKNil, JumpXEqKB, JumpXEqKN, JumpXEqKS,
    IDiv, IDivK, GetUdataKs, SetUdataKs, NameCallUdata, NewClassMember, CallFb, CmpProto, FastPcall,
}

impl Opcode {
    /// Whether a second word follows it.
    #[rustfmt::skip]
    pub fn has_extra_word(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            GetGlobal | SetGlobal | GetImport | GetTableKs | SetTableKs | NameCall | JumpIfEq | JumpIfLe
                | JumpIfLt | JumpIfNotEq | JumpIfNotLe | JumpIfNotLt | NewTable | SetList | ForGLoop | LoadKx
                | FastCall2 | FastCall2K | FastCall3 | JumpXEqKNil | JumpXEqKB | JumpXEqKN | JumpXEqKS
                | GetUdataKs | SetUdataKs | NameCallUdata | NewClassMember | CallFb | CmpProto
        )
    }
}
