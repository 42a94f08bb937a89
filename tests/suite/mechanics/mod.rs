//! Tests of effects, rules, strategies and teams.
