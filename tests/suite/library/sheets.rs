//! Spreadsheets as people save them, for ledgers and for content.

use proptest::prelude::*;

use crate::support::{Scratch, seeded};

#[test]
fn messy_ledger_gives_the_same_report_as_a_clean_one() {
    let report = |sheet: &[u8]| {
        Scratch::new().with("loans.csv", sheet).run("library report loans.csv --today 30 --format json").ok()
    };
    let clean = "title,type,day_taken\n\"Émile, or; \"\"On\"\" it\",audio,1\n=1984,,2\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let messy = [
        "\u{feff}Title;TYPE;Day Taken\r\n\"Émile, or; \"\"On\"\" it\";Audio;1,0\r\n'=1984;;2\r\n;;\r\n".as_bytes(),
        "Room 4, spring\n\n\tdayTaken\t Title \ttype\t\n\n\t1\tÉmile, or; \"On\" it \taudio\n\t2\t=1984".as_bytes(),
        "sep=,\rTitle,,\rtitle,type,day-taken,# Shelf\r\"Émile, or; \"\"On\"\" it\" ,audio,1,\"a\rb\"\r,,,c\r=1984,,2".as_bytes(),
        &utf16,
    ];
    let expected = report(clean.as_bytes());
    messy.into_iter().for_each(|sheet| assert_eq!(report(sheet), expected));
}

#[test]
fn sheet_that_cannot_be_trusted_is_refused_at_its_cell() {
    let cases = [
        ("day_taken,title\r\n\r\n1,\"Dune\r\n2,Emma\r\n", "loans.csv:3:3", "does not end with one"),
        ("title,day_taken\n\"A\"\"\",1,2", "loans.csv:2:9", "under no heading"),
        ("title,day_taken\nA,\"4,300\"", "loans.csv:2:3", "write `4300` or `4.3`"),
        ("title;day_taken\nA;4.300", "loans.csv:2:3", "write `4300` or `4,3`"),
        ("title\tday_taken\nA\t4.000", "loans.csv:2:3", "write `4000` or `4`"),
        ("title,day_taken,Title\n", "loans.csv:1:17", "two columns `title`"),
        ("", "loans.csv:1", "no column `title`"),
        ("Dune,4300\n", "loans.csv:1:1", "no column `title`"),
    ];
    for (sheet, place, cause) in cases {
        Scratch::new().with("loans.csv", sheet).run("library report loans.csv").fails(&[place, cause]);
    }
}

#[test]
fn sheet_of_content_cannot_take_the_memory() {
    let scratch = Scratch::new().with("monsters.csv", format!("name\n{}", "a\n".repeat(5_000)));
    scratch
        .run("list --pack monsters.csv --limit memory_megabytes=4")
        .fails(&["hold too much", "memory_megabytes"]);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_sheet_loads_or_is_refused_with_a_place(
        rows in r#"([,;\t\n\r"' \[\]{}=é#]|1,5|x|name|moves|-1e3|true){0,30}"#,
    ) {
        let base = codemon::Packs::load(&[""; 0], codemon::Limits::default()).unwrap();
        let sheet = codemon::Source::new("monsters.csv", format!("name,max_hp,moves\n{rows}"));
        for fault in base.with(sheet).err().into_iter().flatten() {
            prop_assert!(fault.to_string().contains("monsters.csv:"), "{fault}");
        }
    }
}
