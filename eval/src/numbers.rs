//! Numbers as people read them.

/// Rounded to a whole number, with commas between thousands.
pub fn grouped(number: f64) -> String {
    let digits = format!("{:.0}", number.abs());
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}", if number < -0.5 { "-" } else { "" }, groups.join(","))
}

/// A fraction as a percentage. Only none is 0% and only all is 100%.
pub fn percent(rate: f64) -> String {
    match 100.0 * rate {
        whole @ (0.0 | 100.0) => format!("{whole}%"),
        0.0..0.05 => "<0.1%".to_owned(),
        99.95..100.0 => ">99.9%".to_owned(),
        share => format!("{share:.1}%"),
    }
}

/// A chance as people take it in. Close to 0 or 1 it is given as odds, so that safe moves still differ.
pub fn chance(chance: f64) -> String {
    let odds = |small: f64| {
        let step = 10f64.powi((1.0 / small).log10() as i32 - 1);
        grouped((1.0 / small / step).round() * step)
    };
    match chance {
        0.0 | 1.0 => percent(chance),
        ..0.001 => format!("1 in {}", odds(chance)),
        0.99.. => format!("fails 1 in {}", odds(1.0 - chance)),
        _ => percent(chance),
    }
}

/// Seconds, in the unit that suits them.
pub fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-6 => (seconds * 1e9, "ns"),
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.*} {unit}", usize::from(value < 100.0 && unit != "ns"))
}

#[test]
fn numbers_are_written_for_people() {
    assert_eq!([0.0, -0.2, 999.6, -1234567.0].map(grouped), ["0", "0", "1,000", "-1,234,567"]);
    assert_eq!(
        [0.0, 1e-5, 0.256, 0.99999, 1.0].map(percent),
        ["0%", "<0.1%", "25.6%", ">99.9%", "100%"]
    );
    assert_eq!(
        [0.0, 3e-5, 0.826, 0.9995, 0.99187, 1.0].map(chance),
        ["0%", "1 in 33,000", "82.6%", "fails 1 in 2,000", "fails 1 in 120", "100%"]
    );
    assert_eq!([2.5e-7, 1.26e-5, 0.3, 2.0].map(duration), ["250 ns", "12.6 µs", "300 ms", "2.0 s"]);
}
