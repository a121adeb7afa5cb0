//! Matching text and globs.

use surefoot_domain::check::glob_matches;
use surefoot_domain::text::contains_whole;

#[test]
fn spacing_and_unicode_form_do_not_count() {
    for (page, wanted) in [
        ("Cart:\n  1", "Cart: 1"),
        ("Cart:1", "Cart: 1"),
        ("Cafe\u{301}", "Café"),
        ("It’s sa\u{AD}ved…", "It's saved..."),
        ("1\u{202F}200\u{A0}€", "1 200 €"),
        ("You have 3.", "have 3"),
        ("Total: $12.50", "12.50"),
        ("ORD-12", "12"),
        ("Cart: 10 Cart: 1", "Cart: 1"),
        ("注文が完了しました", "完了"),
        ("저장되었습니다", "저장"),
    ] {
        assert!(contains_whole(page, wanted), "{wanted:?} in {page:?}");
    }
}

#[test]
fn a_match_cuts_no_word_and_no_number() {
    for (page, wanted) in [
        ("Cart: 10", "Cart: 1"),
        ("Cart: 1,000", "Cart: 1"),
        ("11 items", "1 items"),
        ("$12.50", "$12"),
        ("0.5 kg", "5 kg"),
        ("Balance -5", "5"),
        ("Balance -$5", "$5"),
        ("1\u{202F}200", "200"),
        ("1 2", "12"),
        ("Inactive", "active"),
        ("Saved", "saved"),
        ("You can't", "You can"),
        ("Неактивен", "активен"),
        ("合計10件", "0件"),
        ("anything", " "),
    ] {
        assert!(!contains_whole(page, wanted), "{wanted:?} in {page:?}");
    }
}

#[test]
fn a_glob_covers_the_whole_text() {
    assert!(glob_matches("/api/*/items/*", "/api/v1/items/3"));
    assert!(glob_matches(r"a\*", "a*") && !glob_matches(r"a\*", "ab"));
    assert!(!glob_matches("/orders", "/orders/3") && !glob_matches("*.csv", "a.csv.exe"));
    assert!(!glob_matches("ab*ba", "aba"));
}
