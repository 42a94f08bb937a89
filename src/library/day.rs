//! Days, counted from the library's opening, and the ways in which people write them.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, date};
use serde::Serialize;
use strum::{Display, EnumString};

use crate::diagnostic::{Diagnostic, Result};
use crate::pack::{Data, Node};

const OPENING: Date = date(2001, 1, 1);
const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A day in the years 1 to 9999. Day 0 is 2001-01-01.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Day(i32);

impl Day {
    /// The day with this number, if that is whole and in the calendar.
    pub fn new(number: f64) -> Option<Self> {
        (number.fract() == 0.0 && (-730_485.0..=2_921_573.0).contains(&number)).then_some(Self(number as i32))
    }

    pub fn number(self) -> i32 {
        self.0
    }

    pub fn date(self) -> Date {
        OPENING.saturating_add(SignedDuration::from_hours(24 * i64::from(self.0)))
    }

    pub fn weekday(self) -> &'static str {
        WEEKDAYS[self.0.rem_euclid(7) as usize]
    }
}

/// How to read a date that is all numbers, such as 03/04/2024.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

/// A day that is shown as it was written: as a number, or as a date.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WrittenDay {
    pub day: Day,
    pub is_date: bool,
}

impl WrittenDay {
    pub fn read(node: &Node, order: Option<DateOrder>) -> Result<Self> {
        let day = match &node.data {
            Data::Text(text) => return Self::parse(text, order).map_err(|fault| fault.at(&node.place)),
            Data::Number(number) => Day::new(*number),
            _ => None,
        };
        let day = day.ok_or_else(|| node.expected("the number of a day, or a date such as 2024-03-25"))?;
        Ok(Self { day, is_date: false })
    }

    pub fn parse(text: &str, order: Option<DateOrder>) -> Result<Self> {
        if let Some(day) = text.trim().parse::<i32>().ok().and_then(|number| Day::new(number.into())) {
            return Ok(Self { day, is_date: false });
        }
        match readings(text, order).unwrap_or_default()[..] {
            [(_, date)] => Ok(date.into()),
            [(one_order, one), (other_order, other), ..] => Err(Diagnostic::new(format!(
                "the date `{text}` could be read two ways"
            ))
            .hint(format!("write {one} or {other}, or give `--date-order {one_order}` or `{other_order}`"))),
            [] => {
                let how = order.map(|order| format!(" in the order `{order}`")).unwrap_or_default();
                Err(Diagnostic::new(format!("`{text}` is not a day{how}"))
                    .hint("write the number of a day, or a date such as 2024-03-25"))
            }
        }
    }

    /// Another day, written in the same way.
    pub fn with(self, day: Day) -> Self {
        Self { day, ..self }
    }
}

impl From<Date> for WrittenDay {
    fn from(date: Date) -> Self {
        Self { day: Day((date.duration_since(OPENING).as_hours() / 24) as i32), is_date: true }
    }
}

impl fmt::Display for WrittenDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_date { self.day.date().fmt(f) } else { self.day.0.fmt(f) }
    }
}

/// The different dates that `text` could mean.
fn readings(text: &str, order: Option<DateOrder>) -> Option<Vec<(DateOrder, Date)>> {
    use DateOrder::{Dmy, Mdy, Ymd};
    let text = without_time(text).to_lowercase();
    let is_weekday = |word: &str| WEEKDAYS.iter().any(|name| is_short_for(word, name));
    let words = text.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty() && !is_weekday(word));
    let [a, b, c] = words.collect::<Vec<_>>().try_into().ok()?;
    let orders: &[DateOrder] = match order {
        _ if a.len() == 4 && a.parse::<u16>().is_ok() => &[Ymd],
        Some(Ymd) if c.len() < 4 => &[Ymd],
        _ if named_month(a).is_some() => &[Mdy],
        _ if named_month(b).is_some() => &[Dmy],
        Some(order) => &[order],
        // Those who write dates with dots put the day first.
        None if text.contains('.') => &[Dmy],
        None => &[Dmy, Mdy, Ymd],
    };
    let dates = orders.iter().filter_map(|&order| {
        let [year, month, day] = match order {
            Dmy => [c, b, a],
            Mdy => [c, a, b],
            Ymd => [a, b, c],
        };
        let century = [(2, 2000), (4, 0)].into_iter().find(|(digits, _)| *digits == year.len())?.1;
        let year = year.parse::<i16>().ok().map(|year| year + century).filter(|&year| year > 0)?;
        let month = named_month(month).or(month.parse().ok())?;
        let day = ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
        Some((order, Date::new(year, month, day.parse().ok()?).ok()?))
    });
    let mut dates: Vec<_> = dates.collect();
    dates.dedup_by_key(|(_, date)| *date);
    Some(dates)
}

/// A spreadsheet or a form may add the time, which a library does not count.
fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    before.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['T', 't'])
}

fn named_month(word: &str) -> Option<i8> {
    MONTHS.split(' ').zip(1..).find(|(name, _)| is_short_for(word, name)).map(|(_, number)| number)
}

fn is_short_for(word: &str, name: &str) -> bool {
    word.len() >= 3 && name.starts_with(word)
}
