//! Tries all that the packs define.
