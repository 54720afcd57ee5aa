//! What `why PATH` and `why PATH:LINE` print.

use serde_json::{Value, json};

use super::escape;
use super::format::Format;
use super::screen::Screen;
use crate::explain::{Reliance, RestingCriterion};
use crate::finding::Place;
use crate::wording::{count, list, shorten};

const MOST_ROWS: usize = 20;
const LONGEST_WORDING: usize = 100;

pub fn render(reliance: &Reliance, format: Format, is_verbose: bool) -> String {
    if format == Format::Json {
        return as_json(reliance);
    }
    let mut screen = Screen::new(is_verbose);
    let path = &reliance.path;
    let noun = reliance.part.as_ref().map_or("file", |part| part.noun);
    screen.heading(&match &reliance.part {
        Some(part) => {
            format!("{path}:{}  {}", part.line, part.title.as_deref().unwrap_or("(in no test that acgate can parse)"))
        }
        None => path.clone(),
    });
    let (alone, shared): (Vec<_>, Vec<_>) = reliance.criteria.iter().partition(|one| one.rests_here_alone());
    screen.line(&match (reliance.criteria.len(), &reliance.unread) {
        (_, Some(cause)) => format!("no criterion rests on this file, which {cause}"),
        (0, _) => format!("no criterion rests on this {noun}"),
        (1, _) => format!("1 criterion rests on this {noun}, {} on it alone", alone.len()),
        (all, _) => format!("{} rest on this {noun}, {} on it alone", count(all, "criterion"), alone.len()),
    });
    if noun == "line" {
        screen.line(&format!("`acgate why {path}` answers for the whole file"));
    }
    criteria(&mut screen, &format!("On this {noun} alone"), &alone);
    criteria(&mut screen, "Also covered elsewhere", &shared);
    if !reliance.not_counted.is_empty() {
        let rows = reliance.not_counted.iter().map(|(place, reason)| format!("line {}  {reason}", place.line));
        screen.heading("Not counted");
        screen.rows(&rows.collect::<Vec<_>>(), MOST_ROWS);
    }
    screen.text
}

fn criteria(screen: &mut Screen, heading: &str, criteria: &[&RestingCriterion]) {
    if !criteria.is_empty() {
        screen.heading(heading);
    }
    for criterion in criteria {
        let wording = shorten(&criterion.text, screen.at_most(LONGEST_WORDING));
        screen.line(&format!("{}/{}  {wording}", criterion.instance, criterion.id));
        let lines = list(criterion.here.iter().map(|place| place.line), screen.at_most(6));
        let mut places = format!("  cited at {} {lines}", if criterion.here.len() == 1 { "line" } else { "lines" });
        if !criterion.rests_here_alone() {
            // A place that is in both lists is a reference on a group.
            let others = criterion.elsewhere.iter().map(|place| {
                let is_of_group = criterion.here.binary_search(place).is_ok();
                if is_of_group { "the rest of its group".to_owned() } else { place.to_string() }
            });
            let mut others: Vec<String> = others.collect();
            others.dedup();
            places += &format!("; also covered by {}", list(others.iter(), screen.at_most(2)));
        }
        screen.line(&places);
    }
}

fn as_json(reliance: &Reliance) -> String {
    let places = |places: &[Place]| -> Vec<Value> {
        places.iter().map(|place| json!({"path": place.path, "line": place.line})).collect()
    };
    let mut criteria = Vec::new();
    for criterion in &reliance.criteria {
        criteria.push(json!({
            "instance": criterion.instance,
            "id": criterion.id,
            "text": criterion.text,
            "path": criterion.place.path,
            "line": criterion.place.line,
            "alone": criterion.rests_here_alone(),
            "references": places(&criterion.here),
            "elsewhere": places(&criterion.elsewhere),
        }));
    }
    let not_counted = reliance.not_counted.iter().map(|(place, reason)| json!({"line": place.line, "reason": reason}));
    let part = reliance.part.as_ref();
    escape::json(&json!({
        "schema_version": 1,
        "path": reliance.path,
        "line": part.map(|part| part.line),
        "end_line": part.map(|part| part.end_line),
        "title": part.and_then(|part| part.title.as_ref()),
        "unread": reliance.unread,
        "criteria": criteria,
        "not_counted": not_counted.collect::<Vec<_>>(),
    }))
}
