//! The searches for one kind of law, which any number of sessions may share and pay for.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use whowins_budget::{Budget, Stop, Stopwatch};
use whowins_prove::laws::{Law, LawSearch, Surmise};
use whowins_prove::{DEFAULT_TIME, Obstacle, has_list_inputs};
use whowins_rules::{Instance, Sum};

use super::subjects::has_large_param;
use super::{Authority, Need, Scope};

/// Less credit than this is not worth a turn.
const LEAST_CREDIT: u64 = 1_000_000;
/// What is spent beside a hopeful prover before it earns anything, where moves matter: its theorems know all good ones.
const PROVERS_LEAD: u64 = 20_000_000;
/// Where a conjecture will do, it is used after so many steps or so long. Its guesser has tried to prove it by then.
const RIPE_STEPS: u64 = 40_000_000;
const RIPE_TIME: Duration = Duration::from_millis(2500);
/// The most that it spends where a rule over lists is waiting to be sought.
const STEPS_BEFORE_LISTS: u64 = 100_000_000;
/// Beside a search with free params, one without gets a step for every so many.
const FREE_STEPS_PER_STEP: u64 = 3;

#[derive(Default)]
struct Progress {
    /// `None` until the first turn.
    searches: Option<Vec<LawSearch>>,
    /// How long they have run. Without a deadline they are given up at the default time.
    time: Duration,
}

pub(crate) struct Inquiry {
    instance: Instance,
    pub scope: Scope,
    pub need: Need,
    /// Whether its turns should end in time for a conjecture to be used.
    is_hasty: bool,
    stopwatch: Stopwatch,
    progress: Mutex<Progress>,
    /// The laws so far, and last the conjecture, once it is adopted.
    authorities: RwLock<Arc<[Authority]>>,
    spent: AtomicU64,
    credit: AtomicU64,
    lead: AtomicU64,
    is_over: AtomicBool,
    has_surmise: AtomicBool,
}

impl Inquiry {
    pub fn new(instance: &Instance, scope: Scope, need: Need, is_hasty: bool) -> Arc<Inquiry> {
        Arc::new(Inquiry {
            instance: instance.clone(),
            scope,
            need,
            is_hasty,
            stopwatch: Stopwatch::start(),
            progress: Mutex::default(),
            authorities: RwLock::default(),
            spent: AtomicU64::new(0),
            credit: AtomicU64::new(0),
            lead: AtomicU64::new(if has_large_param(instance) { PROVERS_LEAD } else { 0 }),
            is_over: AtomicBool::new(false),
            has_surmise: AtomicBool::new(false),
        })
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What it answers by.
    pub fn authorities(&self) -> Arc<[Authority]> {
        Arc::clone(&self.authorities.read().unwrap_or_else(PoisonError::into_inner))
    }

    fn change_authorities(&self, change: impl FnOnce(&mut Vec<Authority>)) {
        let mut authorities = self.authorities.write().unwrap_or_else(PoisonError::into_inner);
        let mut changed = authorities.to_vec();
        change(&mut changed);
        *authorities = changed.into();
    }

    /// Whether a further law may yet be found.
    pub fn is_hopeful(&self) -> bool {
        !self.is_over.load(Relaxed)
    }

    /// The time since it was opened.
    pub fn age(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// Adds to what it may spend.
    pub fn earn(&self, steps: u64, is_beside_prover: bool) {
        if !is_beside_prover || self.lead.fetch_add(steps, Relaxed) >= PROVERS_LEAD {
            self.credit.fetch_add(steps, Relaxed);
        }
    }

    /// Lets it earn from the prover's first step on.
    pub fn waive_lead(&self) {
        self.lead.fetch_max(PROVERS_LEAD, Relaxed);
    }

    /// Lets it spend `steps` in all, unless it may spend more already.
    pub fn grant(&self, steps: u64) {
        self.credit.fetch_max(steps, Relaxed);
    }

    /// Whether it has earned a turn.
    pub fn is_due(&self) -> bool {
        self.is_hopeful() && self.credit.load(Relaxed) >= self.spent.load(Relaxed) + LEAST_CREDIT
    }

    /// Announces a sum that will be asked about, which may give a search that has ended more to do.
    pub fn expect(&self, sum: &Sum, budget: &Budget) {
        let mut progress = self.progress();
        let searches = self.begin(&mut progress, budget);
        searches.iter_mut().for_each(|search| search.expect(sum));
        self.note_end(&progress, budget);
    }

    fn begin<'a>(&self, progress: &'a mut Progress, budget: &Budget) -> &'a mut [LawSearch] {
        progress.searches.get_or_insert_with(|| {
            let subjects = self.scope.subjects(&self.instance, self.need, budget);
            subjects.into_iter().map(|subject| LawSearch::new(subject, budget)).collect()
        })
    }

    fn note_end(&self, progress: &Progress, budget: &Budget) {
        self.has_surmise.store(progress.searches.iter().flatten().any(|search| search.surmise().is_some()), Relaxed);
        let is_late = budget.time_left().is_none() && progress.time >= DEFAULT_TIME;
        let gives_way = has_list_inputs(&self.instance) && self.spent.load(Relaxed) >= STEPS_BEFORE_LISTS;
        self.is_over.store(is_late || gives_way || progress.searches.iter().flatten().all(LawSearch::is_over), Relaxed);
    }

    /// Gives a turn to the search that has had least, unless another thread has just had what `wants_turn` asks for.
    pub fn take_turn(&self, wants_turn: impl Fn(&Inquiry) -> bool, budget: &Budget) -> Result<(), Stop> {
        let known = self.authorities().len();
        let mut progress = self.progress();
        if !self.is_hopeful() || !wants_turn(self) || self.authorities().len() != known {
            return Ok(());
        }
        let mut turn = budget.or_timeout(DEFAULT_TIME.saturating_sub(progress.time));
        if self.is_hasty {
            turn = turn.with_timeout(RIPE_TIME.saturating_sub(self.age()).max(self.age() / 3));
        }
        let stopwatch = Stopwatch::start();
        let weight =
            |search: &LawSearch| if search.subject().family.free().is_empty() { FREE_STEPS_PER_STEP } else { 1 };
        let open = self.begin(&mut progress, budget).iter_mut().filter(|search| !search.is_over());
        if let Some(search) = open.min_by_key(|search| search.spent() * weight(search)) {
            let before = search.spent();
            let found = search.take_turn(&turn);
            self.spent.fetch_add(search.spent() - before, Relaxed);
            match found {
                Ok(Some(law)) => {
                    budget.note(|| format!("a law is proved, after {} steps", search.spent()));
                    self.change_authorities(|authorities| {
                        // A later law about misère sums covers all that a bounded one did.
                        let is_about_sums = matches!(law, Law::Misere(_));
                        authorities.retain(|earlier| !(is_about_sums && earlier.is_bounded()));
                        authorities.insert(0, Authority::Law(law));
                    });
                }
                Ok(None) if search.is_over() => budget.note(|| format!("no law, after {} steps", search.spent())),
                Ok(None) | Err(Obstacle::Stop(_)) => {}
                Err(obstacle) => budget.note(|| format!("no law: {obstacle}")),
            }
        }
        progress.time += stopwatch.elapsed();
        self.note_end(&progress, budget);
        budget.check()
    }

    /// The steps that it has spent.
    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// The best law so far that is bounded.
    pub fn partial(&self) -> Option<Law> {
        self.progress().searches.iter().flatten().find_map(LawSearch::partial)
    }

    /// Whether there is a conjecture.
    pub fn has_surmise(&self) -> bool {
        self.has_surmise.load(Relaxed)
    }

    /// The conjectures so far.
    pub fn surmises(&self) -> Vec<Surmise> {
        self.progress().searches.iter().flatten().filter_map(LawSearch::surmise).cloned().collect()
    }

    /// Whether a proof has been sought for as long as it should be where a conjecture will do.
    pub fn is_ripe(&self) -> bool {
        !self.is_hopeful() || self.spent.load(Relaxed) >= RIPE_STEPS || self.is_overdue()
    }

    /// Whether it was opened as long ago as a caller who allows a conjecture should wait.
    pub fn is_overdue(&self) -> bool {
        self.age() >= RIPE_TIME
    }

    /// Answers by `surmise` from now on, where no law does.
    pub fn adopt(&self, surmise: Surmise) {
        self.change_authorities(|authorities| authorities.push(Authority::Surmise(Arc::new(surmise))));
    }

    /// Answers by laws alone from now on.
    pub fn drop_conjectures(&self) {
        self.change_authorities(|authorities| authorities.retain(|authority| matches!(authority, Authority::Law(_))));
    }
}
