//! Holds the editor stubs equal to what the host registers.
