//! A message with its marked line. Only what is shown is copied, so a line of any length costs one look at it.

use std::borrow::Cow;

use whowins_words::{Words, words};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Source, Span};

/// Lines of more bytes than this, together, are cut to the mark and a few characters on either side.
const WHOLE_LINES: usize = 2000;
const SHOWN_AROUND: usize = 30;
/// The most characters of a message or a hint, which may quote a user's text.
const LONGEST_REMARK: usize = 4000;

impl Diagnostic {
    /// The whole message with its marked line, starting with `error:` or `warning:`. `read` picks the language.
    pub fn render(&self, warning: bool, colour: bool, read: impl Fn(&Words) -> &str) -> String {
        let (level, name) = if warning {
            (Level::WARNING, words!("warning", "警告"))
        } else {
            (Level::ERROR, words!("error", "错误"))
        };
        let hint_name = words!("hint", "提示");
        let title = level.with_name(read(&name)).primary_title(shortened(read(self.cause()), LONGEST_REMARK));
        let mut group = Group::with_title(title);
        if let Some((source, span)) = self.place() {
            group = with_place(group, source, span);
        }
        if let Some(hint) = self.advice() {
            group =
                group.element(Level::HELP.with_name(read(&hint_name)).message(shortened(read(hint), LONGEST_REMARK)));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

fn with_place<'a>(group: Group<'a>, source: &'a Source, span: Span) -> Group<'a> {
    let text = &source.text;
    let (line, column) = source.line_and_column(span.start);
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at + 1);
    if end - start <= WHOLE_LINES {
        let mark = AnnotationKind::Primary.span(span.start - start..span.end - start);
        return group
            .element(Snippet::source(&text[start..end]).line_start(line).path(&source.origin).annotation(mark));
    }
    let line_end = text[span.start..].find('\n').map_or(text.len(), |at| span.start + at);
    let mark_end = span.end.min(line_end);
    let before = ending(&text[start..span.start], SHOWN_AROUND);
    let marked = shortened(&text[span.start..mark_end], SHOWN_AROUND);
    let after = shortened(&text[mark_end..line_end], SHOWN_AROUND);
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    group
        .element(Origin::path(&source.origin).line(line).char_column(column))
        .element(Snippet::source([before, marked, after].concat()).line_start(line).annotation(mark))
}

/// The first `most` characters, with dots where there are more.
fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}...", &text[..cut]).into(),
        None => text.into(),
    }
}

/// The last `most` characters, with dots where there are more.
fn ending(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth_back(most) {
        Some((cut, last)) => format!("...{}", &text[cut + last.len_utf8()..]).into(),
        None => text.into(),
    }
}
