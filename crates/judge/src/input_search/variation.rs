//! Changes an input a little without knowing its format. The validator weeds out what makes no sense.

use fastrand::Rng;

use super::cuts::possible_cuts;
use super::input_text::{InputText, WordPosition};

type Change = fn(&mut InputText, &mut Rng) -> Option<()>;

/// Nothing if the change that was drawn does not fit this input.
pub fn vary(input: &str, random: &mut Rng) -> Option<String> {
    let changes: [Change; 7] = [
        end_a_line_early,
        end_a_line_early,
        cut_lines_or_columns,
        nudge_a_number,
        copy_a_word,
        replace_a_word_everywhere,
        copy_a_character,
    ];
    let mut text = InputText::split(input);
    random.choice(changes)?(&mut text, random)?;
    Some(text.join())
}

/// A list of moves or commands is the line whose width no neighbour has. Cut short, it may end just as the story does.
fn end_a_line_early(text: &mut InputText, random: &mut Rng) -> Option<()> {
    let mut lists: Vec<usize> = (0..text.lines.len()).collect();
    lists.retain(|&line| {
        let is_last = line + 1 == text.lines.len();
        let is_alone = line > 0
            && text.width(line - 1) != text.width(line)
            && (is_last || text.width(line + 1) != text.width(line));
        text.width(line) > 1 && (is_alone || is_last)
    });
    let line = random.choice(lists)?;
    let width = text.width(line);
    text.remove_columns(line, random.usize(1..width)..width);
    Some(())
}

fn cut_lines_or_columns(text: &mut InputText, random: &mut Rng) -> Option<()> {
    *text = random.choice(possible_cuts(text))?.apply_to(text);
    Some(())
}

fn nudge_a_number(text: &mut InputText, random: &mut Rng) -> Option<()> {
    let position = any_position(text, random)?;
    let number: i64 = text.word(position).parse().ok()?;
    let near = [number.checked_add(1)?, number.checked_sub(1)?, 0, -number];
    text.set_word(position, random.choice(near)?.to_string());
    Some(())
}

/// It makes ties and repeats.
fn copy_a_word(text: &mut InputText, random: &mut Rng) -> Option<()> {
    let word = text.word(any_position(text, random)?).to_owned();
    text.set_word(any_position(text, random)?, word);
    Some(())
}

/// Cells may then look like the count above them.
fn replace_a_word_everywhere(text: &mut InputText, random: &mut Rng) -> Option<()> {
    let old = text.word(any_position(text, random)?).to_owned();
    let new = text.word(any_position(text, random)?).to_owned();
    for word in text.lines.iter_mut().flatten().filter(|word| **word == old) {
        word.clone_from(&new);
    }
    Some(())
}

fn copy_a_character(text: &mut InputText, random: &mut Rng) -> Option<()> {
    let source: Vec<char> = text.word(any_position(text, random)?).chars().collect();
    let position = any_position(text, random)?;
    let mut word: Vec<char> = text.word(position).chars().collect();
    let place = random.choice(0..word.len())?;
    word[place] = random.choice(source)?;
    text.set_word(position, String::from_iter(word));
    Some(())
}

fn any_position(text: &InputText, random: &mut Rng) -> Option<WordPosition> {
    let line = random.choice(0..text.lines.len())?;
    let word = random.choice(0..text.lines[line].len())?;
    Some(WordPosition { line, word })
}
