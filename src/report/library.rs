//! The report on loans.
