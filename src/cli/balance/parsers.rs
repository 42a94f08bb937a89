//! Reads the numbers, ranges and paths that these commands take.

use crate::balance::split_path;

pub fn parse_number(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= 1e15)
        .ok_or_else(|| format!("`{text}` is not a number of 15 digits or fewer"))
}

/// A win rate, written as `55` or `55%`.
pub fn parse_percent(text: &str) -> Result<f64, String> {
    match parse_number(text.trim().trim_end_matches('%'))? {
        share if share > 0.0 && share < 1.0 && !text.contains('%') => Err(format!(
            "this is a percentage: write {:.0}, or {share}% if you mean so little",
            share * 100.0
        )),
        percent @ 0.0..=100.0 => Ok(percent / 100.0),
        _ => Err("a win rate is from 0 to 100".to_owned()),
    }
}

pub fn parse_range(text: &str, parse: fn(&str) -> Result<f64, String>) -> Result<[f64; 2], String> {
    let (low, high) =
        text.split_once("..").filter(|_| !text.contains("...")).ok_or("write it as LOW..HIGH")?;
    let (low, high) = (parse(low)?, parse(high)?);
    if low <= high { Ok([low, high]) } else { Err("the lower end comes first".to_owned()) }
}

/// A number of battles, which may be written as `1_000_000` or `1,000,000`.
pub fn parse_battles(text: &str) -> Result<u32, String> {
    let number = text.replace(['_', ','], "").parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| format!("give a whole number from 1 to {}", u32::MAX))
}

pub fn parse_positive(text: &str) -> Result<f64, String> {
    parse_number(text).ok().filter(|&number| number >= 1e-9).ok_or_else(|| "give a number above 0".to_owned())
}

/// `PATH=LOW..HIGH`
pub fn parse_path_and_range(text: &str) -> Result<(String, [f64; 2]), String> {
    let (path, range) = split_path(text).ok_or("write it as PATH=LOW..HIGH")?;
    Ok((path.to_owned(), parse_range(range, parse_number)?))
}

/// `PATH`, or `PATH=LOW..HIGH`
pub fn parse_path(text: &str) -> Result<(String, Option<[f64; 2]>), String> {
    match split_path(text) {
        Some(_) => parse_path_and_range(text).map(|(path, range)| (path, Some(range))),
        None => Ok((text.to_owned(), None)),
    }
}
