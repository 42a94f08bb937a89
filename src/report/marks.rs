//! The results of tests: for people, programs, gradebooks, build servers and Gradescope.

use std::fmt::Write;

use serde_json::{Value, json};

use super::{Cell, Table, count};
use crate::api::testing::TestResult;
use crate::classroom::{Grades, Mark};
use crate::diagnostic::{Diagnostic, printable, printable_lines};
use crate::pack::json_number;

/// How a file of feedback starts.
pub(crate) const FEEDBACK_START: &str = "Feedback for ";

/// A fault on one line, with its place.
pub(crate) fn one_line(fault: &Diagnostic) -> String {
    let place = fault.place().filter(|place| !place.is_in_host()).map(|place| format!("{place}: "));
    format!("{}{:.300}", place.unwrap_or_default(), fault.message())
}

impl Mark {
    pub fn json(&self) -> Value {
        let test = |test: &TestResult| {
            json!({
                "file": test.file,
                "name": test.name,
                "passed": test.failure.is_none(),
                "points": json_number(test.points()),
                "max_points": json_number(test.max_points),
                "failure": test.failure.as_ref().map(Diagnostic::to_string),
            })
        };
        json!({
            "name": self.name,
            "points": json_number(self.points()),
            "max_points": json_number(self.max_points()),
            "passed": self.tests.len() - self.failures(),
            "failed": self.failures(),
            "tests": self.tests.iter().map(test).collect::<Vec<_>>(),
            "faults": self.faults.iter().map(Diagnostic::to_string).collect::<Vec<_>>(),
        })
    }

    /// Gradescope's `results.json`.
    pub fn gradescope(&self) -> Value {
        let test = |test: &TestResult| {
            json!({
                "name": test.name,
                "score": test.points(),
                "max_score": test.max_points,
                "status": if test.failure.is_none() { "passed" } else { "failed" },
                "output": test.failure.as_ref().map(Diagnostic::to_string).unwrap_or_default(),
            })
        };
        json!({
            "score": self.points(),
            "output": self.faults.to_string(),
            // A student's text must not be taken for HTML.
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "tests": self.tests.iter().map(test).collect::<Vec<_>>(),
        })
    }

    /// What the student is told.
    pub fn feedback(&self) -> String {
        let name = printable(&self.name);
        let mut text =
            format!("{FEEDBACK_START}{name}: {} of {} points\n\n", self.points(), self.max_points());
        if !self.faults.is_empty() {
            let _ = write!(text, "Some of what you handed in could not be loaded:\n\n{}\n\n", self.faults);
        }
        for test in &self.tests {
            let word = if test.failure.is_none() { "ok  " } else { "FAIL" };
            let _ = writeln!(text, "{word} {}/{} {}", test.points(), test.max_points, printable(&test.name));
            if let Some(failure) = &test.failure {
                let _ = writeln!(text, "{failure}\n");
            }
        }
        text
    }
}

/// JUnit's XML, with a suite for each mark.
pub(crate) fn junit(marks: &[Mark]) -> String {
    let counts = |marks: &[Mark]| {
        let (tests, failures): (usize, usize) =
            (marks.iter().map(|mark| mark.tests.len()).sum(), marks.iter().map(Mark::failures).sum());
        format!(r#"tests="{tests}" failures="{failures}" errors="0""#)
    };
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", counts(marks));
    for mark in marks {
        let _ = writeln!(
            xml,
            r#"  <testsuite name="{}" {}>"#,
            escaped(&mark.name),
            counts(std::slice::from_ref(mark))
        );
        for TestResult { file, name, failure, .. } in &mark.tests {
            let failure = failure.as_ref().map(|fault| {
                format!(
                    r#"<failure message="{}">{}</failure>"#,
                    escaped(&one_line(fault)),
                    escaped(&fault.to_string())
                )
            });
            let (name, file, failure) = (escaped(name), escaped(file), failure.unwrap_or_default());
            let _ = writeln!(xml, r#"    <testcase name="{name}" classname="{file}">{failure}</testcase>"#);
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn escaped(text: &str) -> String {
    let signs = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")];
    let text = printable_lines(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    signs.iter().fold(text, |text, (sign, entity)| text.replace(sign, entity))
}

impl Grades {
    pub fn text(&self) -> String {
        let mut table = Table::new(["Name", "Points", "Of", "Failed", "First fault"]);
        for mark in &self.marks {
            let failure =
                || mark.tests.iter().find(|test| test.failure.is_some()).map(|test| test.name.clone());
            let fault = mark.faults.first().map(one_line).or_else(failure).unwrap_or_default();
            let figures = [mark.points(), mark.max_points(), mark.failures() as f64].map(Cell::number);
            table.push([mark.name.as_str().into()].into_iter().chain(figures).chain([fault.into()]));
        }
        let mean = self.marks.iter().map(Mark::points).sum::<f64>() / self.marks.len() as f64;
        format!(
            "{}\n{}, with {mean:.1} points on average\n",
            table.text(""),
            count(self.marks.len() as u64, "submission")
        )
    }

    /// A row for each submission, with its points in all and for each test.
    pub fn csv(&self) -> String {
        let tests = self.blank.iter().map(|test| test.name.as_str());
        let mut table = Table::new(["name", "points", "max_points"].into_iter().chain(tests));
        for mark in &self.marks {
            let mut left: Vec<_> = mark.tests.iter().collect();
            let points = self.blank.iter().map(|listed| {
                let found =
                    left.iter().position(|test| (&test.file, &test.name) == (&listed.file, &listed.name));
                found.map_or("".into(), |index| Cell::number(left.remove(index).points()))
            });
            let start =
                [mark.name.as_str().into(), Cell::number(mark.points()), Cell::number(mark.max_points())];
            table.push(start.into_iter().chain(points));
        }
        table.csv()
    }

    pub fn json(&self) -> Value {
        json!({ "submissions": self.marks.iter().map(Mark::json).collect::<Vec<_>>() })
    }

    /// A warning of the tests that give points for nothing, as one of the teacher's own answer does.
    pub fn warning(&self) -> Option<Diagnostic> {
        let mut free = self.blank.iter().filter(|test| test.points() > 0.0);
        let (first, more) = (free.next()?, free.count() as u64);
        let others = if more > 0 { format!(", and {},", count(more, "other")) } else { String::new() };
        let warning = Diagnostic::warning(format!(
            "the test `{}`{others} can be passed with nothing handed in",
            first.name
        ));
        Some(warning.hint("if your pack or the base has what students are to write, list it in pack.toml: `assignment = [\"name\"]`"))
    }
}
