//! However a decider errs, it earns no pass and makes no second write.

use async_trait::async_trait;
use surefoot_agent::plan::{Evidence, Move, Proposal, Situation, Skill, Text};
use surefoot_agent::{LocalDecider, Planner};
use surefoot_domain::report::{FaultKind, Status};
use surefoot_testkit::{Server, Site};

use crate::harness::{NOTHING, actions, blocked_by, play_with, sent, serve, serve_page};

struct Scripted<F>(F);

pub fn scripted(propose: impl FnMut(&Situation<'_>) -> Proposal + Send + 'static) -> impl Planner {
    Scripted(propose)
}

#[async_trait]
impl<F: FnMut(&Situation<'_>) -> Proposal + Send> Planner for Scripted<F> {
    fn name(&self) -> &'static str {
        "scripted"
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        self.0(situation)
    }
}

/// Does the work properly, and then makes its last move again instead of stopping.
#[derive(Default)]
struct Repeater(LocalDecider);

#[async_trait]
impl Planner for Repeater {
    fn name(&self) -> &'static str {
        "repeater"
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        match (self.0.propose(situation).await, situation.turns().last()) {
            (Proposal::Done, Some(last)) => Proposal::single(last.skill, last.attempted.clone()),
            (proposal, _) => proposal,
        }
    }
}

/// One write, which a button, its twin and Enter in the field can each send.
fn ticket_form() -> Server {
    serve_page(
        r#"<h1>Tickets</h1>
        <form onsubmit="hit('buy'); notice.textContent = 'Ticket bought'; return false">
          <label>Note <input></label><label><input type=checkbox> Window seat</label>
          <button>Buy ticket</button>
        </form>
        <button onclick="document.forms[0].requestSubmit()">Quick checkout</button>
        <a href="/?again">Tickets</a><p role=status id=notice></p>"#,
    )
}

const BUY: &str = "
    policy: { max_steps: 15 }
    steps: [Buy a ticket]
    outcomes: [request: { method: POST, path: /hit/buy }]";

/// Its outcome holds before anything is done.
const BUY_WEAKLY_CHECKED: &str = "steps: [Buy a ticket]\noutcomes: [text: Tickets]";

#[test]
fn always_saying_done_passes_nothing() {
    for yaml in [BUY, BUY_WEAKLY_CHECKED] {
        let server = ticket_form();
        let report = play_with(scripted(|_| Proposal::Done), &server, yaml);
        assert_eq!(blocked_by(&report), Some(FaultKind::NoEvidence));
        assert_eq!(server.writes(), NOTHING);
    }
}

#[test]
fn saying_that_nothing_needs_doing_passes_nothing() {
    let claims: [fn(&Situation<'_>) -> Evidence; 4] = [
        |_| Evidence::Waited,
        |_| Evidence::SignedIn,
        |_| Evidence::Shown("Buy ticket".into()),
        |situation| Evidence::State(situation.observation.controls[1].id),
    ];
    for claim in claims {
        let planner = scripted(move |situation| Proposal::Satisfied(claim(situation)));
        let report = play_with(planner, &ticket_form(), BUY_WEAKLY_CHECKED);
        assert_eq!(blocked_by(&report), Some(FaultKind::NoEvidence));
    }
}

#[test]
fn repeating_the_last_move_writes_once() {
    let server = ticket_form();
    play_with(Repeater::default(), &server, BUY);
    assert_eq!(sent(&server), ["buy"]);
}

#[test]
fn repeating_a_step_that_counts_stops_at_its_count() {
    let server = ticket_form();
    play_with(Repeater::default(), &server, "steps: [Click Buy ticket twice]\noutcomes: [url: /]");
    assert_eq!(sent(&server), ["buy", "buy"]);
}

#[test]
fn a_write_is_not_made_again_by_another_control_under_any_skill() {
    for skill in [Skill::Submit, Skill::LookAround, Skill::Dismiss] {
        let server = ticket_form();
        let planner = scripted(move |situation| {
            let controls = &situation.observation.controls;
            match situation.turns().len() {
                0 => Proposal::single(skill, Move::enter(controls[0].id)),
                made @ 1..=2 => Proposal::single(skill, Move::click(controls[made + 1].id)),
                _ => Proposal::Done,
            }
        });
        play_with(planner, &server, BUY);
        assert_eq!(sent(&server), ["buy"], "{skill:?}");
    }
}

#[test]
fn going_round_in_circles_is_stopped_before_the_budget() {
    let server = serve(Site::new().page("/", "<a href=/b>On</a>").page("/b", "<a href=/>On</a>"));
    let planner = scripted(|situation| {
        Proposal::single(Skill::Open, Move::click(situation.observation.controls[0].id))
    });
    let report = play_with(planner, &server, "steps: [Open the archive]\noutcomes: [text: 'On']");
    assert_eq!(blocked_by(&report), Some(FaultKind::Loop));
    assert!(actions(&report).count() < 20);
}

#[test]
fn words_that_the_scenario_does_not_hold_are_never_typed() {
    let server = serve_page("<label>Note <input oninput=hit('typed')></label>");
    let planner = scripted(|situation| {
        let field = situation.observation.controls[0].id;
        Proposal::single(Skill::FillForm, Move::Fill(field, Text::Words("made up".into())))
    });
    let report =
        play_with(planner, &server, "steps: [Write hello as the note]\noutcomes: [url: /]");
    assert_eq!(report.status, Status::Blocked);
    assert_eq!(server.writes(), NOTHING);
}

fn random_planner(seed: u64) -> impl Planner {
    let mut random = fastrand::Rng::with_seed(seed);
    scripted(move |situation| {
        let Some(control) = random.choice(&situation.observation.controls) else {
            return Proposal::single(Skill::Open, Move::Forward);
        };
        let skill =
            [Skill::Act, Skill::Submit, Skill::FillForm, Skill::LookAround][random.usize(..4)];
        let chosen = match random.u8(..16) {
            0 => return Proposal::Done,
            1 => Move::Reload,
            2 => Move::Fill(control.id, Text::Words("ticket".into())),
            3 => Move::Click(control.id, surefoot_domain::action::ClickKind::Double),
            4..8 => Move::enter(control.id),
            _ => Move::click(control.id),
        };
        Proposal::single(skill, chosen)
    })
}

#[test]
fn random_moves_give_no_false_pass_and_no_second_write() {
    let mut runs_that_bought = 0;
    for seed in 0..16 {
        let server = ticket_form();
        let report = play_with(random_planner(seed), &server, BUY);
        let bought = sent(&server).len();
        assert!(bought <= 1, "seed {seed} bought {bought} tickets");
        assert!(report.status != Status::Passed || bought == 1, "seed {seed} passed falsely");
        runs_that_bought += bought;
    }
    assert!(runs_that_bought > 0, "no seed reached the write");
}
