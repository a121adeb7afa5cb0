//! Goes through a list to its end: down each page, and from one page to the next.

mod view;

use std::collections::HashMap;
use std::time::Duration;

use surefoot_agent::plan::Move;
use surefoot_agent::{Halt, Helm};
use surefoot_deciders::{Model, Role};
use surefoot_domain::contract::{Extraction, RecordStatus};
use surefoot_domain::recovery::Trouble;
use surefoot_domain::report::Fault;
use tokio::time::Instant;

use self::view::View;
use crate::errand::KeepCrop;
use crate::fields::Terms;
use crate::paging;
use crate::propose::{self, Listing, model};
use crate::sheet::Sheet;
use crate::state::{self, Proved};
use crate::validate::{self, Grounds};

/// A page whose text differs after this time is still moving, as a price that counts up is.
const REST: Duration = Duration::from_millis(80);
const MOST_RESTS: usize = 12;
/// How long a page gets to show records that it lacks.
const PATIENCE: Duration = Duration::from_millis(1500);
/// How long a list gets to grow once its end is in view and nothing is known to be on its way.
const GROWTH: Duration = Duration::from_millis(300);
/// Looks in a row that bring no new record.
const MOST_IDLE_LOOKS: usize = 40;
/// In CSS pixels. In a virtual list, equal rows further apart than this are different records.
const SAME_PLACE: f32 = 400.0;

/// The page once its amounts have stopped changing.
pub async fn sheet_at_rest(helm: &mut Helm<'_, '_>) -> Result<Sheet, Halt> {
    let amounts = |sheet: &Sheet| {
        sheet.lines.iter().flat_map(|line| &line.amounts).map(|it| it.value).collect::<Vec<_>>()
    };
    let mut sheet = look(helm).await?;
    for _ in 0..MOST_RESTS {
        if !helm.await_change(Instant::now() + REST).await? {
            break;
        }
        tokio::time::sleep(REST).await;
        let earlier = std::mem::replace(&mut sheet, look(helm).await?);
        if amounts(&earlier) == amounts(&sheet) {
            break;
        }
    }
    Ok(sheet)
}

async fn look(helm: &mut Helm<'_, '_>) -> Result<Sheet, Halt> {
    helm.look().await?;
    Ok(Sheet::new(helm.page().layout().await?, helm.seen().url.clone()))
}

pub struct Harvest<'a> {
    pub task: &'a str,
    pub terms: &'a Terms<'a>,
    pub proved: &'a Proved,
    pub keep: &'a KeepCrop,
    pub found: &'a mut Extraction,
}

/// For the text of each record that has been taken from this page, where it stood.
type Taken = HashMap<String, Vec<f32>>;

impl Harvest<'_> {
    pub async fn run(&mut self, helm: &mut Helm<'_, '_>) -> Result<(), Halt> {
        let mut view = self.first_view(helm).await?;
        let (mut taken, mut openings) = (Taken::new(), Vec::new());
        let mut doubt = view
            .listing
            .rival
            .clone()
            .map(|rival| format!("{rival}; name the right one with `within`"));
        let mut stated = None;
        self.found.list.reason = "the reading was cut short".to_owned();
        let end = loop {
            self.found.list.pages += 1;
            stated = stated.or(paging::stated_count(&view.sheet, |line| view.holds(line)));
            openings.push(view.opening());
            let had = self.found.records.len();
            let is_through;
            (view, is_through) = self.take_page(helm, view, &mut taken).await?;
            if self.found.records.len() == had {
                break Err(if had == 0 {
                    "no list was found"
                } else {
                    "the way on led to no new record"
                }
                .to_owned());
            } else if !is_through {
                break Err(format!(
                    "it stopped at {} records; `max_records` is {}",
                    self.found.records.len(),
                    self.terms.contract.max_records
                ));
            }
            let Some(way) = paging::way_on(helm.seen(), &view.own_controls()) else { break Ok(()) };
            if self.found.list.pages == self.terms.contract.max_pages {
                break Err(format!(
                    "{way} leads on, and `max_pages` is {}",
                    self.terms.contract.max_pages
                ));
            }
            let (before, way) = (view.texts(), way.id);
            if helm.make(Move::click(way)).await?.is_none() {
                let again = paging::way_on(helm.seen(), &view.own_controls()).map(|it| it.id);
                if let Some(way) = again {
                    helm.make(Move::click(way)).await?;
                }
            }
            let build = view.listing.build.clone();
            view = self
                .await_view(helm, Some(&build), |now| {
                    !now.records.is_empty() && now.texts() != before
                })
                .await?;
            if let Err(undone) = state::still_holds(self.terms, helm.seen(), &view.own_controls()) {
                break Err(format!("the next page is not in the required state: {undone}"));
            }
            // A list that has grown begins as it did; one that was replaced does not.
            if openings.last() != Some(&view.opening()) && !view.is_virtual {
                if openings.contains(&view.opening()) {
                    break Ok(());
                }
                taken.clear();
            }
        };
        let count = self.found.records.len();
        doubt = doubt.or(stated
            .filter(|it| *it > count)
            .map(|it| format!("the page speaks of {it} records, and {count} were found")));
        let shortfall = end.err().or(doubt);
        self.found.list.complete = shortfall.is_none();
        self.found.list.reason =
            shortfall.unwrap_or_else(|| "it was read to its end, and nothing leads on".to_owned());
        Ok(())
    }

    /// Tries in turn, until every record is verified: the page as it is, a little later, further
    /// down, and a model.
    async fn first_view(&self, helm: &mut Helm<'_, '_>) -> Result<View, Halt> {
        let mut view = self.await_view(helm, None, View::is_sound).await?;
        for _ in 0..MOST_IDLE_LOOKS {
            if !view.records.is_empty() || !helm.page().scroll_past(None).await? {
                break;
            }
            view = self.view(helm, None).await?;
        }
        if view.is_sound() || model_of(helm).is_none() {
            return Ok(view);
        }
        let asked = self.view(helm, Some(model::BUILD)).await?;
        let is_better = asked.verified() > view.verified() || view.verified() == 0;
        Ok(if is_better && asked.records.len() >= view.records.len() { asked } else { view })
    }

    async fn await_view(
        &self,
        helm: &mut Helm<'_, '_>,
        build: Option<&str>,
        is_ready: impl Fn(&View) -> bool,
    ) -> Result<View, Halt> {
        let (until, mut sign) = (Instant::now() + PATIENCE, None);
        loop {
            let view = self.view(helm, build).await?;
            if is_ready(&view) {
                if let Some((trouble, sign)) = sign {
                    helm.recovered(trouble, sign, "read the page again");
                }
                return Ok(view);
            } else if build == Some(model::BUILD)
                || Instant::now() >= until
                || !helm.await_change(until).await?
            {
                return Ok(view);
            }
            sign = Some(match view.records.iter().find(|it| it.status != RecordStatus::Verified) {
                Some(_) => (Trouble::InvalidRecord, "a record was not whole yet".to_owned()),
                None => (Trouble::SlowPage, "the records came late".to_owned()),
            });
        }
    }

    async fn view(&self, helm: &mut Helm<'_, '_>, build: Option<&str>) -> Result<View, Halt> {
        let sheet = sheet_at_rest(helm).await?;
        let Some(model) = model_of(helm).filter(|_| build == Some(model::BUILD)) else {
            let listing = propose::find(&sheet, self.terms, build);
            return Ok(self.validated(helm, sheet, listing, "local"));
        };
        let by = model.provider().name();
        let listing =
            model::find(&model, &sheet, self.terms, self.task, &[]).await.map_err(Fault::from)?;
        let first = self.validated(helm, sheet, listing, by);
        let rejected = first.records.iter().filter(|it| it.status == RecordStatus::Rejected);
        let objections: Vec<_> = rejected.flat_map(|it| it.problems.clone()).take(10).collect();
        let Some(objection) = objections.first() else { return Ok(first) };
        helm.recovered(Trouble::InvalidRecord, objection.clone(), "asked the model once more");
        let listing = model::find(&model, &first.sheet, self.terms, self.task, &objections)
            .await
            .map_err(Fault::from)?;
        // To leave a record out is not to put it right.
        Ok(if listing.proposals.len() < first.records.len() {
            first
        } else {
            self.validated(helm, first.sheet, listing, by)
        })
    }

    fn validated(
        &self,
        helm: &Helm<'_, '_>,
        sheet: Sheet,
        listing: Listing,
        proposed_by: &str,
    ) -> View {
        let grounds = Grounds {
            sheet: &sheet,
            terms: self.terms,
            is_allowed_origin: helm.may_visit(&sheet.url),
            cards_must_say: self.proved.cards_must_say,
            unmoved: &self.proved.unmoved,
            observed_at: &format!("{:.0}", jiff::Timestamp::now()),
            proposed_by,
        };
        let records = validate::validate(&grounds, &listing.proposals);
        let first = listing.proposals.first().and_then(|it| it.area.elements.first());
        let is_virtual =
            first.is_some_and(|first| sheet.ancestry(*first).any(|(_, it)| it.is_partial));
        View { sheet, listing, records, is_virtual }
    }

    /// Takes each record with its crop, scrolling on to the end. False if `max_records` stopped it.
    async fn take_page(
        &mut self,
        helm: &mut Helm<'_, '_>,
        mut view: View,
        taken: &mut Taken,
    ) -> Result<(View, bool), Halt> {
        let build = view.listing.build.clone();
        let mut stalls = 0;
        let mut idle = 0;
        while !view.records.is_empty() && idle < MOST_IDLE_LOOKS {
            let mut pending = view.untaken(taken);
            idle = if pending.is_empty() { idle + 1 } else { 0 };
            while !pending.is_empty() {
                let room = self.terms.contract.max_records - self.found.records.len();
                if room == 0 {
                    return Ok((view, false));
                }
                helm.mind_time()?;
                let areas: Vec<_> = pending
                    .iter()
                    .take(room.min(100))
                    .map(|it| view.area(*it).handles(&view.sheet))
                    .collect();
                let crops = helm.page().crop(&areas).await?;
                // The page has moved on since the look. Only a record that twice can't be pictured
                // goes without.
                stalls = if crops.is_empty() { stalls + 1 } else { 0 };
                if stalls == 1 && !areas[0].is_empty() {
                    break;
                }
                let (count, mut crops) = (crops.len().max(1), crops.into_iter());
                for index in pending.drain(..count) {
                    self.take(&view, index, crops.next(), taken);
                }
                stalls = 0;
            }
            if pending.is_empty() {
                let last =
                    view.listing.proposals.iter().rev().find_map(|it| it.area.elements.first());
                let has_moved =
                    helm.page().scroll_past(last.map(|it| view.sheet.elements[*it].handle)).await?;
                let patience = if has_moved { Duration::ZERO } else { GROWTH };
                if !helm.await_change(Instant::now() + patience).await? {
                    if has_moved {
                        continue;
                    }
                    break;
                } else if !has_moved && idle > 0 {
                    break;
                }
            }
            let next = self.view_unless_same(helm, &view, &build).await?;
            view = next.unwrap_or(view);
        }
        Ok((view, true))
    }

    /// A model is not asked again about a page that says the same.
    async fn view_unless_same(
        &self,
        helm: &mut Helm<'_, '_>,
        view: &View,
        build: &str,
    ) -> Result<Option<View>, Halt> {
        if build == model::BUILD
            && look(helm).await?.lines.len() == view.sheet.lines.len()
            && !view.is_virtual
        {
            return Ok(None);
        }
        Ok(Some(self.await_view(helm, Some(build), |now| !now.records.is_empty()).await?)
            .filter(|it| !it.records.is_empty()))
    }

    fn take(&mut self, view: &View, index: usize, crop: Option<Vec<u8>>, taken: &mut Taken) {
        let mut record = view.records[index].clone();
        match crop.map(|crop| (self.keep)(self.found.records.len() + 1, crop)) {
            Some(Ok(path)) => record.trace.crop = Some(path),
            Some(Err(error)) => {
                validate::reject(&mut record, format!("its picture could not be kept: {error}"))
            }
            None => validate::reject(&mut record, "it could not be pictured"),
        }
        let (key, top) = view.identity(index);
        taken.entry(key).or_default().push(top);
        self.found.records.push(record);
    }
}

fn model_of(helm: &Helm<'_, '_>) -> Option<Model> {
    helm.models().for_role(Role::Extract)
}
