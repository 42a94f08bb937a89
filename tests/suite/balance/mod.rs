//! Tests of the balance.
