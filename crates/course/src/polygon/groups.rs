//! Reads how a Polygon package's tests are grouped and scored.

use roxmltree::Node;

use super::polygon_package::PolygonPackage;
use super::test_list::test_elements;
use super::xml;
use crate::package::unsupported;
use judge_model::error::Result;
use judge_model::score::{Combine, Group, Member};

/// Returns the group that holds all the others. A problem without points is passed or failed for `default_points`.
pub(super) fn read(package: &PolygonPackage<'_>, default_points: f64) -> Result<Group> {
    let mut groups = group_tests(package)?;
    for element in xml::all(package.testset, "groups/group") {
        if let Some(name) = element.attribute("name")
            && let Some(group) = find_group(&mut groups, name)
        {
            apply_rules(package, element, group)?;
        }
    }
    let total: f64 = groups.iter().map(|group| group.max).sum();
    let (max, combine) = if total > 0.0 {
        (total, Combine::Sum)
    } else {
        (default_points, Combine::All)
    };
    Ok(Group {
        max,
        max_is_strict: true,
        combine,
        members: groups.into_iter().map(Member::Group).collect(),
        ..Group::default()
    })
}

/// The groups in the order of their first tests. Each is worth the sum of its tests' points.
fn group_tests(package: &PolygonPackage<'_>) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for (index, element) in test_elements(package).into_iter().enumerate() {
        let name = element.attribute("group").unwrap_or_default();
        let points = package.points_of(element)?;
        let test = Member::Test { index, points };
        match find_group(&mut groups, name) {
            Some(group) => {
                group.members.push(test);
                group.max += points;
            }
            None => groups.push(Group {
                name: name.to_owned(),
                members: vec![test],
                max: points,
                ..Group::default()
            }),
        }
    }
    Ok(groups)
}

fn find_group<'a>(groups: &'a mut [Group], name: &str) -> Option<&'a mut Group> {
    groups.iter_mut().find(|group| group.name == name)
}

/// Gives the group the dependencies and the points policy that its `<group>` element states.
fn apply_rules(
    package: &PolygonPackage<'_>,
    element: Node<'_, '_>,
    group: &mut Group,
) -> Result<()> {
    group.requires = required_groups(element);
    match element.attribute("points-policy") {
        Some("each-test") | None => {}
        Some("complete-group") => {
            group.combine = Combine::All;
            let stated_points = package.points_of(element)?;
            if stated_points > 0.0 {
                group.max = stated_points;
            }
        }
        Some(other) => {
            let feature = format!("the points-policy `{other}`");
            return Err(unsupported(&package.file, feature));
        }
    }
    Ok(())
}

fn required_groups(group: Node<'_, '_>) -> Vec<String> {
    let mut names = Vec::new();
    for dependency in xml::all(group, "dependencies/dependency") {
        if let Some(name) = dependency.attribute("group") {
            names.push(name.to_owned());
        }
    }
    names
}
