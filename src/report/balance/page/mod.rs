//! Reports as one page of HTML that needs no other file. The templates escape every value.

mod curve;
mod match_ups;
mod render;
mod tournament;
