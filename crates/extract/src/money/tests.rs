use super::*;

#[test]
fn amounts_are_read_as_their_page_means_them() {
    type Amounts<'a> = &'a [(f64, &'a str)];
    let cases: &[(&str, &str, Amounts)] = &[
        ("$1,299", "en", &[(1299.0, "USD")]),
        ("$1,299", "de", &[(1299.0, "USD")]),
        ("1.299,00 €", "", &[(1299.0, "EUR")]),
        ("1.299 €", "", &[(1299.0, "EUR")]),
        ("€1,299.50", "de", &[(1299.5, "EUR")]),
        ("1,759 €", "de", &[(1.759, "EUR")]),
        ("$1.250 per call", "en", &[(1.25, "USD")]),
        ("0,002 €", "", &[(0.002, "EUR")]),
        ("1 299,5 zł", "pl", &[(1299.5, "PLN")]),
        ("CHF 1’299.–", "de", &[(1299.0, "CHF")]),
        ("49,- €", "de", &[(49.0, "EUR")]),
        ("₹1,29,999", "en", &[(129_999.0, "INR")]),
        ("$49 CAD", "en", &[(49.0, "CAD")]),
        ("AUD $49", "en", &[(49.0, "AUD")]),
        ("R$ 1.299", "pt", &[(1299.0, "BRL")]),
        ("$49\u{1}99", "en", &[(49.99, "USD")]),
        ("49€\u{1}99", "fr", &[(49.99, "EUR")]),
        ("59 € 49 €", "de", &[(59.0, "EUR"), (49.0, "EUR")]),
        ("Plan 2 $49", "en", &[(49.0, "USD")]),
        ("Plan 2 $ 49 100 users", "en", &[(49.0, "USD")]),
        ("ENTRY $5 TRY IT", "en", &[(5.0, "USD")]),
        ("$10-$20", "en", &[(10.0, "USD"), (20.0, "USD")]),
        ("-$5", "en", &[(-5.0, "USD")]),
        ("Up to $2M, 20 krona, 5 users, $1,23,4", "en", &[]),
        ("Contact us", "en", &[]),
    ];
    for (text, language, expected) in cases {
        let read = |it: &Amount| (it.value, currency_of(it.sign, &[]).unwrap());
        assert_eq!(
            amounts(text, language).iter().map(read).collect::<Vec<_>>(),
            *expected,
            "{text}"
        );
    }
}

#[test]
fn a_shared_sign_is_the_currency_that_the_page_names() {
    assert_eq!(currency_of("$", &["EUR", "CAD"]), Some("CAD"));
    assert_eq!(currency_of("kr", &["NOK"]), Some("NOK"));
    assert_eq!(currency_of("kr", &[]), None);
}

#[test]
fn a_random_amount_reads_back_however_its_country_writes_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let digits = random.u32(1..10);
        let (whole, cents) = (random.u64(..10_u64.pow(digits)), random.u8(..100));
        let cents = random.bool().then_some(cents);
        let value: f64 = format!("{whole}.{:02}", cents.unwrap_or(0)).parse().unwrap();
        for (language, group, point, form) in [
            ("en", ",", '.', "$N"),
            ("en", "", '.', "USD N"),
            ("de", ".", ',', "N €"),
            ("fr", " ", ',', "N €"),
            ("pt", ".", ',', "R$ N"),
            ("de-CH", "’", '.', "CHF N"),
        ] {
            let mut number = whole.to_string();
            for at in (1..number.len()).rev().skip(2).step_by(3) {
                number.insert_str(at, group);
            }
            number.extend(cents.map(|cents| format!("{point}{cents:02}")));
            let written = form.replace('N', &number);
            let text = format!("From {written} a month");
            let [amount] = &amounts(&text, language)[..] else { panic!("{text}") };
            assert_eq!((amount.value, &text[amount.range.clone()]), (value, &*written));
        }
    }
}

#[test]
fn what_is_read_from_random_text_is_finite_and_stands_in_it() {
    let alphabet: Vec<_> = "0019 .,'’-–−$€£kMé港\u{1}".chars().collect();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..10_000 {
        let text: String =
            (0..random.usize(..14)).filter_map(|_| random.choice(&alphabet)).collect();
        let language = random.choice(["", "en", "de"]).unwrap();
        for found in amounts(&text, language).into_iter().chain(numbers(&text, language)) {
            let written = text.get(found.range).unwrap_or_default();
            assert!(found.value.is_finite() && written.contains(['0', '1', '9']), "{text:?}");
        }
    }
}
