//! Origins, on seeded random addresses.

use fastrand::Rng;
use surefoot_domain::policy::Origin;

use crate::random::{AWKWARD, text_of};

fn host(random: &mut Rng) -> String {
    format!("a{}.test", text_of(random, "abc019", 1..8))
}

#[test]
fn only_scheme_host_and_port_count() {
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        let (host, rest) = (host(&mut random), text_of(&mut random, AWKWARD, 0..12));
        let allowed = Origin::parse(&format!("https://{host}")).unwrap();
        for same in [
            format!("https://{host}/{rest}"),
            format!("https://{host}:443?{rest}"),
            format!("HTTPS://{}#{rest}", host.to_uppercase()),
            format!("https://ann:pw@{host}/{rest}"),
        ] {
            assert_eq!(Origin::of(&same).as_ref(), Some(&allowed), "{same:?}");
        }
    }
}

#[test]
fn no_look_alike_matches() {
    let mut random = Rng::with_seed(2);
    for _ in 0..2000 {
        let (host, other) = (host(&mut random), format!("b{}", host(&mut random)));
        let allowed = Origin::parse(&format!("https://{host}")).unwrap();
        let rest = text_of(&mut random, AWKWARD, 0..12);
        for alike in [
            format!("http://{host}"),
            format!("https://{host}:{}", random.u16(444..)),
            format!("https://{host}.{other}"),
            format!("https://x{host}"),
            format!("https://www.{host}"),
            format!("https://{host}@{other}"),
            format!("https://{host}:443@{other}"),
            format!("https://{other}\\@{host}"),
            format!("https://{other}#@{host}"),
            format!("https://{other}/https://{host}"),
            format!("https://{}", host.replacen('a', "\u{430}", 1)),
            format!("blob:https://{host}"),
        ] {
            assert_ne!(Origin::of(&format!("{alike}/{rest}")).as_ref(), Some(&allowed), "{alike}");
        }
    }
}

#[test]
fn a_declared_origin_has_nothing_after_its_port() {
    let mut random = Rng::with_seed(3);
    for _ in 0..2000 {
        let (host, rest) = (host(&mut random), text_of(&mut random, "ab*1", 1..6));
        for more in [format!("{host}/{rest}"), format!("{host}?{rest}"), format!("*.{host}")] {
            assert!(Origin::parse(&format!("https://{more}")).is_err(), "{more}");
        }
    }
}
