//! Adds what teachers have decided on the server's pages to what the file says.

use judge_model::error::{Error, Result};
use judge_model::lateness::WrittenTime;

use super::{Decision, Extension, Overrides, WrittenId};
use crate::site_decisions::SiteDecisions;

impl Overrides {
    /// Call it after `find_students`. The site outranks the file, and a warning is returned wherever they differ.
    pub fn add_from_site(&mut self, site: &SiteDecisions) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for new in &site.extensions {
            let due: WrittenTime = new.due.parse().map_err(Error::input)?;
            if let Some(old) = self.extension_of(&new.student)
                && old.due != due
            {
                warnings.push(self.outranked(&old.student, "extension"));
            }
            let extension = Extension {
                student: WrittenId::outside_file(&new.student),
                assignment: None,
                due,
                reason: new.reason.clone(),
            };
            self.extensions.insert(0, extension);
        }
        for new in &site.overrides {
            if let Some(old) = self.on_score_of(&new.student, &new.problem)
                && old.score != Some(new.score.0)
            {
                warnings.push(self.outranked(&old.student, &format!("score on {}", new.problem)));
            }
            let decision = Decision {
                student: WrittenId::outside_file(&new.student),
                assignment: None,
                problem: Some(new.problem.clone()),
                score: Some(new.score.0),
                late: None,
                handed_in: None,
                reason: new.reason.clone(),
            };
            self.decisions.insert(0, decision);
        }
        Ok(warnings)
    }

    fn outranked(&self, student: &WrittenId, what: &str) -> String {
        format!(
            "{}: {} has another {what} on the server's pages, which counts instead; remove one of the two",
            self.place_of(student),
            student.text
        )
    }
}
