//! Works out loans.
