//! Leaves the samples to their own group, wherever that changes no score.

use super::{FlatGroup, SAMPLE_GROUP, SAMPLE_PLACE};

/// Takes the samples out of the other groups. A group that is just the samples becomes the samples' group, one that is
/// all or nothing requires that group instead, and one that affects no score drops them. Any other keeps its copies.
pub fn separate(groups: &mut [FlatGroup]) {
    let samples = groups[SAMPLE_PLACE].tests.clone();
    for place in SAMPLE_PLACE + 1..groups.len() {
        let group = &groups[place];
        let has_all_samples = !samples.is_empty() && has_all(group, &samples);
        let is_just_the_samples = has_all_samples && group.tests.len() == samples.len();
        let has_samples_and_more = has_all_samples && group.tests.len() > samples.len();
        let samples_have_points = groups[SAMPLE_PLACE].points > 0.0;
        if is_just_the_samples && group.requires.is_empty() && !samples_have_points {
            make_sample_group(groups, place);
        } else if has_samples_and_more && group.all_or_nothing {
            remove_tests(&mut groups[place], &samples);
            groups[place].requires.insert(SAMPLE_PLACE);
        } else if group.points == 0.0 && !is_required(groups, place) {
            remove_tests(&mut groups[place], &samples);
        }
    }
}

/// Moves the group at `place` to the samples' place, and leaves an empty one behind.
fn make_sample_group(groups: &mut [FlatGroup], place: usize) {
    groups[SAMPLE_PLACE] = FlatGroup {
        name: SAMPLE_GROUP.to_owned(),
        ..std::mem::take(&mut groups[place])
    };
    for group in groups {
        if group.requires.remove(&place) {
            group.requires.insert(SAMPLE_PLACE);
        }
    }
}

fn has_all(group: &FlatGroup, tests: &[usize]) -> bool {
    tests.iter().all(|index| group.tests.contains(index))
}

fn remove_tests(group: &mut FlatGroup, tests: &[usize]) {
    group.tests.retain(|index| !tests.contains(index));
}

fn is_required(groups: &[FlatGroup], place: usize) -> bool {
    groups.iter().any(|group| group.requires.contains(&place))
}
