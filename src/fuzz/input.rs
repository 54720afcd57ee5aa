//! Turns a fuzzer's bytes into settings and a text, and checks places against that text.

use std::ops::Range;
use std::sync::OnceLock;

use crate::ids::{Definitions, Dialect, Grammar};
use crate::text;

const DEFINITIONS: [Definitions; 3] = [Definitions::Strict, Definitions::Loose, Definitions::Kiro];
const PATTERNS: [&str; 4] = [
    "AC-[1-9][0-9]*",
    r"(?:AC|FR)(?:-[A-Z]+)*-[0-9]+(?:[-.][0-9]+)?[a-z]?",
    r"(?:AC|Ré|要件)[-_ –]?\d+",
    r"[0-9]+\.[0-9]+",
];
const GRAMMARS: usize = DEFINITIONS.len() * 2 * 2 * PATTERNS.len();

/// Takes the next byte off `bytes`, as a choice among `count` things.
pub fn choose(bytes: &mut &[u8], count: usize) -> usize {
    bytes.split_off_first().map_or(0, |byte| usize::from(*byte) % count)
}

/// Takes a byte that chooses every dialect and an ID pattern. The digit `0` chooses the defaults.
pub fn grammar(bytes: &mut &[u8]) -> &'static Grammar {
    static COMPILED: [OnceLock<Grammar>; GRAMMARS] = [const { OnceLock::new() }; GRAMMARS];
    let choice = choose(bytes, GRAMMARS);
    COMPILED[choice].get_or_init(|| {
        let dialect = Dialect {
            definitions: DEFINITIONS[choice % 3],
            loose_references: choice / 3 % 2 == 1,
            fenced_definitions: choice / 6 % 2 == 1,
            context: true,
        };
        Grammar::new(PATTERNS[choice / 12], dialect).expect("valid")
    })
}

pub struct FuzzedText {
    pub text: String,
    line_starts: Vec<usize>,
}

impl FuzzedText {
    /// None for a binary file. Parsers see nothing but the text, so an equal text means equal facts.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let text = text::decode(bytes).ok()?.into_owned();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [format!("\u{feff}{text}").as_bytes(), windows.as_bytes(), &utf16] {
            assert_eq!(text::decode(saved).as_deref(), Ok(text.as_str()), "the way a file is saved changed its text");
        }
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).filter(|&start| start < text.len()).collect();
        Some(Self { text, line_starts })
    }

    #[track_caller]
    pub fn has_line(&self, line: u32) {
        let last = self.line_starts.len();
        assert!((1..=last).contains(&(line as usize)), "line {line} is not among the text's {last}");
    }

    #[track_caller]
    pub fn has_span(&self, span: &Range<u32>) {
        assert!(self.text.get(span.start as usize..span.end as usize).is_some(), "{span:?} is no part of the text");
    }

    pub fn line_at(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset as usize) as u32
    }
}
