//! Follows the route of the last verified run, and hands over to a decider where the page has changed.
//!
//! It is one more planner: its moves pass the same compiler and guard, and it never sees an outcome.

mod follow;
mod route;
mod target;
mod transcribe;
mod wording;

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use surefoot_domain::evidence::{Choice, Repair};

use self::follow::Follower;
use self::route::Leg;
pub use self::route::Route;
use self::transcribe::Transcript;
use self::wording::Wording;
use crate::plan::{Planner, Proposal, Situation};

/// What a [`Replay`] leaves behind once its attempt has ended.
#[derive(Debug, Clone, Default)]
pub struct Trail {
    /// The way that this attempt went. Worth keeping only if it passed.
    pub route: Route,
    pub repairs: Vec<Repair>,
    /// Some of the stored route was followed.
    pub was_replayed: bool,
}

pub struct Replay {
    decider: Box<dyn Planner>,
    /// What has not been followed yet.
    stored: Vec<Leg>,
    trail: Arc<Mutex<Trail>>,
    /// The names of the values that `read` steps have captured.
    captured: Vec<String>,
    item: Option<InHand>,
    is_following: bool,
}

struct InHand {
    number: usize,
    transcript: Transcript,
    follower: Option<Follower>,
    /// Why the follower gave up.
    departure: Option<String>,
}

impl Replay {
    /// With no stored route, it only writes down what the decider does.
    pub fn new(decider: Box<dyn Planner>, stored: Option<Route>) -> (Self, Arc<Mutex<Trail>>) {
        let trail = Arc::<Mutex<Trail>>::default();
        let replay = Self {
            decider,
            stored: stored.map(|route| route.legs).unwrap_or_default(),
            trail: trail.clone(),
            captured: Vec::new(),
            item: None,
            is_following: false,
        };
        (replay, trail)
    }

    fn take_up(&mut self, situation: &Situation, wording: &Wording) -> InHand {
        let text = wording.general(&situation.item.text);
        let place = self.stored.iter().position(|leg| leg.text == text);
        let leg = place.map(|place| self.stored.remove(place)).filter(|leg| !leg.afresh);
        // Should the item end in a way that no proposal tells of, this is what stays.
        self.trail.lock().route.legs.push(Leg::afresh(text.clone()));
        InHand {
            number: situation.item_number,
            transcript: Transcript::new(text, situation.first_turn),
            follower: leg.map(Follower::new),
            departure: None,
        }
    }

    fn conclude(&mut self, item: &InHand, leg: Leg, situation: &Situation) {
        let mut trail = self.trail.lock();
        if let Some(last) = trail.route.legs.last_mut() {
            // A leg that went as stored stays as stored, with the layers that it may meet.
            let followed = item.follower.as_ref().filter(|_| item.departure.is_none());
            *last = followed.map_or(&leg, Follower::leg).clone();
        }
        let (Some(follower), Some(cause)) = (&item.follower, &item.departure) else { return };
        let (was, now) = (follower.leg().summary(), leg.summary());
        if was != now && !leg.afresh {
            let step = situation.item.text.clone();
            trail.repairs.push(Repair { step, cause: cause.clone(), was, now });
        }
        // The decider may have made a write that the route has in a later leg.
        if situation.turns().iter().filter(|turn| turn.wrote).count() != follower.leg().writes() {
            self.stored.clear();
        }
    }
}

#[async_trait]
impl Planner for Replay {
    fn name(&self) -> &'static str {
        if self.is_following { "route" } else { self.decider.name() }
    }

    fn choice(&self) -> Choice {
        if !self.is_following {
            return self.decider.choice();
        }
        let reason = "the last verified run used it, and no other control fits its description";
        Choice { reason: reason.to_owned(), candidates: Vec::new() }
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        let wording = Wording::new(situation, &self.captured);
        let in_hand = self.item.take().filter(|item| item.number == situation.item_number);
        let mut item = in_hand.unwrap_or_else(|| self.take_up(situation, &wording));
        item.transcript.catch_up(situation);

        let follower = item.follower.as_mut().filter(|_| item.departure.is_none());
        let followed = follower.map(|follower| follower.next(situation, &wording));
        self.is_following = matches!(followed, Some(Ok(_)));
        let proposal = match followed {
            Some(Ok(proposal)) => proposal,
            departed => {
                item.departure = item.departure.or(departed.and_then(Result::err));
                self.decider.propose(situation).await
            }
        };
        if self.is_following && !matches!(proposal, Proposal::Wait) {
            self.trail.lock().was_replayed = true;
        }
        if let Some(leg) = item.transcript.note(&proposal, situation, &wording) {
            if self.is_following {
                self.decider.pass_over(situation);
            }
            self.conclude(&item, leg, situation);
        }
        if let Proposal::Capture { into, .. } = &proposal {
            self.captured.push(into.clone());
        }
        self.item = Some(item);
        proposal
    }
}
