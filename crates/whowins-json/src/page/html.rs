//! An editorial as HTML for the page.

use base64::Engine;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use whowins::Editorial;

/// The editorial escapes users' text itself. Here, besides, no markup and no link gets through, and the only images
/// are its own figures.
pub fn render(editorial: &Editorial) -> String {
    let (markdown, figures) = editorial.to_markdown_with_figures("figure");
    let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(markup) | Event::InlineHtml(markup) => Some(Event::Text(markup)),
        Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) => None,
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            let svg = figures.iter().find(|(name, _)| **name == *dest_url).map_or("", |(_, svg)| svg);
            let data = format!("data:image/svg+xml;base64,{}", base64::engine::general_purpose::STANDARD.encode(svg));
            Some(Event::Start(Tag::Image { link_type, dest_url: data.into(), title, id }))
        }
        other => Some(other),
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}
