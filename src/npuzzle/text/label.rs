//! Tells the start's label from the goal's.

/// For the start and for the goal: words that mean nothing else, wherever they stand.
const PLAIN_WORDS: [&[&str]; 2] = [
    &["start", "initial", "初始", "初态", "初態", "起始"],
    &["goal", "target", "目标", "目標", "终态", "終態"],
];

/// Words that titles have too, as in `Final exam` and `Source: textbook`.
const EVERYDAY_WORDS: [&[&str]; 2] = [
    &[
        "init",
        "begin",
        "beginning",
        "source",
        "scramble",
        "scrambled",
        "unsolved",
        "s0",
        "开始",
        "開始",
    ],
    &["final", "end", "ending", "solved", "sg", "最终", "最終", "终止", "終止", "结束", "結束"],
];

/// Goals other than the default, which a sentence may name instead of showing them.
const NAMED_GOALS: [&str; 4] = ["snail", "spiral", "blank-first", "blank first"];

/// Nouns that make an everyday word unambiguous, as in `final_state`.
const NOUNS: [&str; 8] =
    ["state", "position", "configuration", "config", "node", "matrix", "状态", "狀態"];

/// Words that a label may also contain, but that do not make it unambiguous.
const FILLERS: [&str; 5] = ["the", "board", "grid", "puzzle", "pos"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Start,
    Goal,
    /// Partly in an encoding that could not be read, so it may name either.
    Illegible,
}

/// Words that say what a board is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Label {
    pub(super) role: Role,
    pub(super) line: u32,
    /// `Goal:` and `Goal state` name a board; `Goal reached in 4 moves` only mentions one.
    pub(super) is_name: bool,
    /// Whether its word can mean nothing else.
    pub(super) is_plain: bool,
}

/// The context in which words appear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    BeforeColon,
    ShortTitle,
    Sentence,
}

impl Label {
    #[inline]
    pub(super) fn read(text: &str, line: u32, setting: Setting) -> Option<Self> {
        let label = |role, is_name, is_plain| Some(Self { role, line, is_name, is_plain });
        let lower = text.to_lowercase();
        if let Some(role) = role(PLAIN_WORDS, |known| lower.contains(known)) {
            let names_goal = NAMED_GOALS.iter().any(|name| lower.contains(name));
            let is_name = setting != Setting::Sentence || stems(text).len() == 1;
            return label(role, is_name || names_goal && role == Role::Goal, true);
        }
        let stems = stems(text);
        let has = |known: &str| match known.is_ascii() {
            true => stems.iter().any(|stem| stem == known),
            false => lower.contains(known),
        };
        if let Some(role) = role(EVERYDAY_WORDS, has) {
            let is_alone = stems.len() == 1;
            let is_symbol = matches!(stems.first().map(String::as_str), Some("s0" | "sg"));
            let is_plain = is_alone && (is_symbol || NOUNS.iter().any(|noun| lower.contains(noun)));
            return label(role, is_plain || is_alone && setting != Setting::Sentence, is_plain);
        }
        label(Role::Illegible, setting != Setting::Sentence, true)
            .filter(|_| text.contains('\u{fffd}'))
    }

    /// Whether a board must follow.
    pub(super) fn promises_board(&self) -> bool {
        self.is_name && self.is_plain
    }

    pub(super) fn promises_goal(&self) -> bool {
        self.promises_board() && self.role == Role::Goal
    }

    /// Whether this label replaces an earlier one that still waits for its board.
    pub(super) fn outranks(&self, earlier: Option<Self>) -> bool {
        earlier.is_none_or(|earlier| {
            let is_as_sure = (self.is_name, self.is_plain) >= (earlier.is_name, earlier.is_plain);
            self.role != Role::Illegible
                && (is_as_sure || earlier.role == Role::Illegible && self.is_name)
        })
    }
}

/// The role whose words a text has, unless it has words of both roles.
fn role(words: [&[&str]; 2], has: impl Fn(&str) -> bool) -> Option<Role> {
    match words.map(|words| words.iter().any(|word| has(word))) {
        [true, false] => Some(Role::Start),
        [false, true] => Some(Role::Goal),
        _ => None,
    }
}

/// The words of a text or of a name such as `finalState2`, in lower case and without the nouns.
#[inline]
fn stems(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    let joined = match text.trim().strip_prefix("s_") {
        Some(index) => format!("s{index}"),
        None => text.replace("S_", "S").replace('₀', "0"),
    };
    for letter in joined.chars() {
        if last.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        let is_kept = letter.is_alphabetic() || matches!((last, letter), ('S' | 's', '0'));
        spaced.push(if is_kept { letter } else { ' ' });
        last = letter;
    }
    let stem = |word: &str| {
        let stem = NOUNS.iter().chain(&FILLERS).find_map(|noun| word.strip_suffix(noun));
        stem.unwrap_or(word).to_owned()
    };
    spaced.to_lowercase().split(' ').map(stem).filter(|stem| !stem.is_empty()).collect()
}
