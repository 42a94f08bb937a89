//! Reports as one page of HTML that needs no other file. The templates escape every value.

mod contest;
mod curve;
mod match_ups;
mod render;
mod tournament;
