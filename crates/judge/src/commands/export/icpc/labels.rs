//! Foretells the verdict that an ICPC system will give a solution, from the verdicts that it gets here.

use judge_model::judgement::Judgement;
use judge_model::verdict::Verdict;

use super::data_groups::DataGroup;
use super::plan::IcpcPlan;

#[derive(Clone, Copy)]
pub enum IcpcLabel {
    Accepted,
    PartiallyAccepted,
    WrongAnswer,
    TimeLimitExceeded,
    RunTimeError,
}

impl IcpcLabel {
    /// Under `submissions`.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::PartiallyAccepted => "partially_accepted",
            Self::WrongAnswer => "wrong_answer",
            Self::TimeLimitExceeded => "time_limit_exceeded",
            Self::RunTimeError => "run_time_error",
        }
    }
}

/// Why a solution gets no label.
#[derive(Clone, Copy)]
pub enum NoIcpcLabel {
    FailsOnlySamples,
    MayFitInMemory,
    TooMuchOutput,
    PassesEveryTest,
    NotJudged,
}

impl NoIcpcLabel {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::FailsOnlySamples => "it fails only samples, which do not count",
            Self::MayFitInMemory => "it may fit in the larger memory limit",
            Self::TooMuchOutput => "the format has no label for too much output",
            Self::PassesEveryTest => "it passes every test, against its label",
            Self::NotJudged => "it cannot be built or tried here",
        }
    }
}

/// The label for a solution that is not meant to be accepted. It must have been run on every test.
pub fn failure_label(plan: &IcpcPlan<'_>, judgement: &Judgement) -> Result<IcpcLabel, NoIcpcLabel> {
    let failed_a_test = !matches!(
        judgement.verdict,
        Verdict::JudgeError | Verdict::CompileError | Verdict::Accepted
    );
    if plan.is_scoring() && failed_a_test {
        return label_by_groups(plan, judgement);
    }
    label_by_verdict(plan, judgement.verdict)
}

/// In a scoring package, a solution that earns any points is partially accepted. Samples without points do not count.
fn label_by_groups(plan: &IcpcPlan<'_>, judgement: &Judgement) -> Result<IcpcLabel, NoIcpcLabel> {
    let mut counted_verdicts = Vec::new();
    let mut earns_something = false;
    for group in &plan.groups {
        if !group.is_sample() || group.points > 0.0 {
            let verdicts = verdicts_in(group, judgement);
            earns_something |= earns_points(group, &verdicts);
            counted_verdicts.extend(verdicts);
        }
    }
    let Some(&first_failure) = counted_verdicts.iter().find(|verdict| verdict.is_failure()) else {
        return Err(NoIcpcLabel::FailsOnlySamples);
    };
    if earns_something && !may_pass_with_more_memory(plan, first_failure) {
        return Ok(IcpcLabel::PartiallyAccepted);
    }
    label_by_verdict(plan, first_failure)
}

fn label_by_verdict(plan: &IcpcPlan<'_>, verdict: Verdict) -> Result<IcpcLabel, NoIcpcLabel> {
    if may_pass_with_more_memory(plan, verdict) {
        return Err(NoIcpcLabel::MayFitInMemory);
    }
    match verdict {
        Verdict::WrongAnswer | Verdict::Partial => Ok(IcpcLabel::WrongAnswer),
        Verdict::TimeLimit => Ok(IcpcLabel::TimeLimitExceeded),
        Verdict::RuntimeError | Verdict::MemoryLimit => Ok(IcpcLabel::RunTimeError),
        Verdict::OutputLimit => Err(NoIcpcLabel::TooMuchOutput),
        Verdict::Accepted => Err(NoIcpcLabel::PassesEveryTest),
        _ => Err(NoIcpcLabel::NotJudged),
    }
}

fn may_pass_with_more_memory(plan: &IcpcPlan<'_>, verdict: Verdict) -> bool {
    verdict == Verdict::MemoryLimit && plan.raises_memory_limit()
}

fn verdicts_in(group: &DataGroup<'_>, judgement: &Judgement) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for test in &group.tests {
        if let Some(result) = judgement
            .tests
            .iter()
            .find(|result| result.name == test.name)
        {
            verdicts.push(result.verdict);
        }
    }
    verdicts
}

fn earns_points(group: &DataGroup<'_>, verdicts: &[Verdict]) -> bool {
    if group.all_or_nothing {
        return verdicts.iter().all(|verdict| *verdict == Verdict::Accepted);
    }
    verdicts.contains(&Verdict::Accepted) || verdicts.contains(&Verdict::Partial)
}
