//! Decides which boards are starts, and which are their goals.

use super::error::ParseError;
use super::group::{Found, Grouped};
use super::label::{Label, Role};
use super::note::Note;
use crate::npuzzle::board::Board;

/// A start, and its goal if the text gives one.
pub(super) type Pair = (Board, Option<Board>);

/// One start, and perhaps its goal.
#[inline]
pub(super) fn single(grouped: &mut Grouped) -> Result<Pair, ParseError> {
    let Grouped { found, count, notes } = grouped;
    match &found[..] {
        [only] => lone(only),
        [first, second] => {
            let roles = roles(found, |label| label.is_name || label.is_plain);
            if roles.iter().all(|role| matches!(role, None | Some(Role::Illegible))) {
                let [start, goal] = [first, second].map(|found| found.line as usize);
                notes.push(Note::StartThenGoal { start, goal });
                let two = count.filter(|count| count.number == 2);
                notes.extend(two.map(|two| Note::MayBeTwoPuzzles { line: two.line as usize }));
            }
            pair(found, &roles)
        }
        _ => Err(too_many(found, 2, "a start and a goal at most")),
    }
}

/// Starts, unless labels, a count or `are_pairs` say that there are goals among them.
#[inline]
pub(super) fn batch(grouped: &mut Grouped, are_pairs: bool) -> Result<Vec<Pair>, ParseError> {
    let Grouped { found, count, notes } = grouped;
    let roles = roles(found, |label| label.is_name);
    let goals = roles.iter().filter(|&&role| role == Some(Role::Goal)).count();
    let half = count.filter(|count| 2 * count.number == found.len());

    if !are_pairs && goals == 1 && found.len() > 2 {
        let goal = shared_goal(found, &roles)?;
        notes.push(Note::SharedGoal { line: goal.line as usize });
        let starts = found.iter().filter(|&start| !std::ptr::eq(start, goal));
        return starts.map(|start| of_one_shape(start, goal)).collect();
    }
    if are_pairs || goals > 0 || half.is_some_and(|half| !half.may_be_side) {
        let is_implied = are_pairs || half.is_some();
        let each = found.chunks(2).zip(roles.chunks(2)).map(|(boards, roles)| match boards {
            [only] if found.len() == 1 && !are_pairs => lone(only),
            [_, _] if is_implied || roles.contains(&Some(Role::Goal)) => pair(boards, roles),
            _ => Err(ParseError::at(
                boards[0].line,
                "the boards are starts and goals in turn, but this one has no partner; \
                 give each start a goal",
            )),
        });
        return each.collect();
    }

    let may_be_goal = |label: &Label| {
        label.role == Role::Goal || label.role == Role::Illegible && found.len() > 1
    };
    let doubt = found.iter().filter_map(|found| found.label).find(may_be_goal);
    notes.extend(doubt.map(|label| Note::MayBeGoal { line: label.line as usize }));
    let are_two_alike = matches!(&found[..], [first, second]
        if first.board.shape() == second.board.shape() && roles[1] != Some(Role::Start));
    if half.is_some() || are_two_alike && count.is_none_or(|count| count.number != 2) {
        notes.push(Note::MayBePairs);
    }
    Ok(found.iter().map(|start| (start.board.clone(), None)).collect())
}

/// Each board's role. A label that is not sure counts only if every board has one, and both roles
/// occur: `Final exam` is a title, but not beside `Initial exam`.
fn roles(found: &[Found], is_sure: impl Fn(&Label) -> bool) -> Vec<Option<Role>> {
    let labels = found.iter().map(|found| found.label);
    let occurs = |role| labels.clone().flatten().any(|label| label.role == role);
    let all_count =
        labels.clone().all(|label| label.is_some()) && occurs(Role::Start) && occurs(Role::Goal);
    labels.map(|label| Some(label.filter(|label| all_count || is_sure(label))?.role)).collect()
}

fn lone(only: &Found) -> Result<Pair, ParseError> {
    if only.label.is_some_and(|label| label.promises_goal()) {
        return Err(fault(only, "the only board is labelled as the goal; add the start"));
    }
    Ok((only.board.clone(), None))
}

/// Two boards, of which the first is the start unless both have labels that say otherwise.
fn pair(boards: &[Found], roles: &[Option<Role>]) -> Result<Pair, ParseError> {
    let (first, second) = (&boards[0], &boards[1]);
    match (roles[0], roles[1]) {
        (Some(Role::Goal), Some(Role::Start)) => of_one_shape(second, first),
        (Some(Role::Goal), Some(Role::Goal)) | (Some(Role::Start), Some(Role::Start)) => {
            Err(fault(second, "both boards have the same label; label one start and one goal"))
        }
        (Some(Role::Goal), _) | (_, Some(Role::Start)) => {
            Err(fault(first, "the goal seems to come first; label both boards, or swap them"))
        }
        (None | Some(Role::Illegible), Some(Role::Illegible)) => {
            Err(fault(second, "the label cannot be read; save the file as UTF-8 text"))
        }
        _ => of_one_shape(first, second),
    }
}

/// The one goal among many boards. It must come last, or come first and be followed by a labelled
/// start. Anywhere else, its label could be meant for several boards or for one start.
fn shared_goal<'a>(found: &'a [Found], roles: &[Option<Role>]) -> Result<&'a Found, ParseError> {
    let place = roles.iter().take_while(|&&role| role != Some(Role::Goal)).count();
    if place + 1 == found.len() || place == 0 && roles[1] == Some(Role::Start) {
        return Ok(&found[place]);
    }
    let cause =
        "it is not clear whose goal this is; put it after all the starts, or give each its own";
    Err(fault(&found[place], cause))
}

fn of_one_shape(start: &Found, goal: &Found) -> Result<Pair, ParseError> {
    let [(rows, cols), (goal_rows, goal_cols)] = [start, goal].map(|found| found.board.shape());
    if (rows, cols) != (goal_rows, goal_cols) {
        let cause = format!("the goal is {goal_rows}x{goal_cols}, but the start is {rows}x{cols}");
        return Err(fault(goal, &cause));
    }
    Ok((start.board.clone(), Some(goal.board.clone())))
}

fn fault(found: &Found, cause: &str) -> ParseError {
    ParseError::at(found.label.map_or(found.line, |label| label.line), cause)
}

pub(super) fn too_many(found: &[Found], allowed: usize, expected: &str) -> ParseError {
    let cause = format!("expected {expected}, but found {} boards", found.len());
    ParseError::at(found[allowed].line, cause)
}
