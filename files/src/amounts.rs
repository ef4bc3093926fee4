//! Counts and sizes, as people write them.

/// A count, which may be written `40_000` or `1e6`.
pub fn count(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "");
    let whole = |number: &f64| number.fract() == 0.0 && (0.0..9e18).contains(number);
    let number = digits
        .parse()
        .ok()
        .or_else(|| digits.parse().ok().filter(whole).map(|number| number as u64));
    number
        .filter(|&number| number > 0)
        .ok_or_else(|| "expected a whole number from 1 up".to_owned())
}

/// A number of bytes, with or without a unit. A MB is 10^6 bytes.
pub fn byte_count(text: &str) -> Result<u64, &'static str> {
    let bytes =
        parse_size::parse_size(text.trim()).ok().filter(|bytes| (1..1 << 40).contains(bytes));
    bytes.ok_or("expected a size above 0, such as 4MB, 500kB or 250000")
}

#[test]
fn sizes_are_read_as_people_write_them() {
    let sizes = ["4MB", "4 mb", "0.5M", "500kB", "1MiB", "250_000", "1e6", "4.1MB"].map(byte_count);
    let expected = [4_000_000, 4_000_000, 500_000, 500_000, 1 << 20, 250_000, 1_000_000, 4_100_000];
    assert_eq!(sizes, expected.map(Ok));
    for text in ["", "MB", "0", "-1MB", "4TB", "nan", "inf", "4 MB each"] {
        assert!(byte_count(text).is_err(), "{text}");
    }
}
