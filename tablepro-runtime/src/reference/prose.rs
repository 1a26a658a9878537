//! Puts an author's doc comments into a page. They are Markdown, but any HTML in them stays text.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// `text` as a Markdown code span.
pub(super) fn code(text: &str) -> String {
    let (fence, pad) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// At least this many backticks, and more than any run in `text`.
pub(super) fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// Plain text, for an HTML element or attribute.
pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Markdown as HTML that loads nothing and runs nothing, with its headings below the page's own.
pub(super) fn to_html(markdown: &str) -> String {
    let is_safe = |url: &str| ["https://", "http://", "mailto:", "#"].iter().any(|start| url.starts_with(start));
    let mut open_links = Vec::new();
    let events = parse(markdown).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Heading { .. }) => Some(Event::Html("<h5>".into())),
        Event::End(TagEnd::Heading(_)) => Some(Event::End(TagEnd::Heading(HeadingLevel::H5))),
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            open_links.push(is_safe(&dest_url));
            is_safe(&dest_url).then(|| Event::Html(format!("<a href=\"{}\">", escape(&dest_url)).into()))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => open_links.pop()?.then_some(Event::End(TagEnd::Link)),
        event => Some(event),
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page.trim_end().to_owned()
}

/// As [`to_html`], for a text of one line.
pub(super) fn to_inline_html(markdown: &str) -> String {
    let page = to_html(markdown);
    page.strip_prefix("<p>").and_then(|page| page.strip_suffix("</p>")).unwrap_or(&page).to_owned()
}

/// Markdown that is safe within a page of ours: tags show as text, and headings rank below the page's own.
pub(super) fn to_markdown(markdown: &str) -> String {
    let (mut safe, mut done) = (String::new(), 0);
    for (event, range) in parse(markdown).into_offset_iter() {
        let replacement = match event {
            _ if range.start < done => continue,
            Event::Html(_) | Event::InlineHtml(_) => markdown[range.clone()].replace('<', "&lt;"),
            Event::Start(Tag::Heading { .. }) => {
                let title = markdown[range.clone()].lines().next().unwrap_or_default().trim_start_matches('#');
                format!("##### {}\n", title.trim().replace('<', "&lt;"))
            }
            _ => continue,
        };
        safe += &markdown[done..range.start];
        safe += &replacement;
        done = range.end;
    }
    (safe + &markdown[done..]).trim_end().to_owned()
}

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}
