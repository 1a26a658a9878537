//! The reference as one HTML page, with no script and nothing to fetch.

use super::prose::{escape, to_html, to_inline_html};
use super::rows::Row;
use super::timeline::Milestone;
use super::{Article, Example, MARK, Reference, Section, Table, Tone, slug};

/// Rows deeper than this are indented no further; their paths still say where they are.
const DEEPEST_INDENT: usize = 4;

impl Reference {
    pub fn html(&self) -> String {
        let (title, version, description) = (escape(&self.title), escape(self.version), to_html(&self.description));
        // A checkout may have given the style sheet other line ends, which must not make the page stale.
        let style = include_str!("style.css").replace("\r\n", "\n");
        let (contents, sections) = (each(&self.sections, contents), each(&self.sections, section));
        let timeline = match &self.timeline[..] {
            [] => "<p class=\"none\">Nothing is deprecated, and nothing has been removed.</p>".to_owned(),
            milestones => format!("<ol class=\"timeline\">\n{}</ol>", each(milestones, milestone)),
        };
        format!(
            r##"<!doctype html>
{MARK}
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} {version} reference</title>
<style>
{style}</style>
</head>
<body>
<header id="top">
<p class="eyebrow">MCP server reference</p>
<h1>{title} <span class="version">{version}</span></h1>
{description}
</header>
<nav aria-label="Contents">
{contents}<a class="group" href="#timeline">Timeline</a>
</nav>
<main>
{sections}<section id="timeline">
<h2>Timeline</h2>
{timeline}
</section>
</main>
<a class="top" href="#top" aria-label="Back to the top">↑</a>
</body>
</html>
"##
        )
    }
}

fn each<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    items.iter().map(write).collect()
}

fn contents(section: &Section) -> String {
    let links = each(&section.articles, |article| {
        let class = if article.is_deprecated { " class=\"going\"" } else { "" };
        format!("<li><a{class} href=\"#{}\">{}</a></li>\n", article.anchor, escape(article.name))
    });
    format!("<a class=\"group\" href=\"#{}\">{}</a>\n<ul>\n{links}</ul>\n", slug(section.title), section.title)
}

fn section(section: &Section) -> String {
    let (id, title) = (slug(section.title), section.title);
    format!("<section id=\"{id}\">\n<h2>{title}</h2>\n{}</section>\n", each(&section.articles, article))
}

fn article(article: &Article) -> String {
    let (anchor, name) = (&article.anchor, escape(article.name));
    let title = each(article.title.as_slice(), |title| format!(" <span class=\"title\">{}</span>", escape(title)));
    let badges = each(&article.badges, |(tone, badge)| {
        let class = match tone {
            Tone::Safe => " class=\"safe\"",
            Tone::Risky => " class=\"risky\"",
            Tone::Plain => "",
        };
        format!("<li{class}>{}</li>", escape(badge))
    });
    let (notice, description) = (notice(article.notice.as_ref()), to_html(article.description));
    let (tables, examples) = (each(&article.tables, table), each(&article.examples, example));
    let heading = if examples.is_empty() { "" } else { "<h4>Examples</h4>\n" };
    format!(
        "<article id=\"{anchor}\">\n<h3><a href=\"#{anchor}\">{name}</a>{title}</h3>\n<ul class=\"badges\">{badges}</ul>\n\
         {notice}{description}\n{tables}{heading}{examples}</article>\n"
    )
}

fn notice(notice: Option<&String>) -> String {
    each(notice.as_slice(), |notice| format!("<div class=\"notice\" role=\"note\">{}</div>", to_html(notice)))
}

fn table(table: &Table) -> String {
    let body = match &table.rows[..] {
        [] => format!("<p class=\"none\">{}</p>", table.otherwise),
        rows => format!("<dl>\n{}</dl>", each(rows, row)),
    };
    format!("<h4>{}</h4>\n{body}\n", table.title)
}

fn row(row: &Row) -> String {
    let class = format!("depth-{}{}", row.depth.min(DEEPEST_INDENT), if row.is_case { " case" } else { "" });
    let id = each(row.anchor.as_slice(), |anchor| format!(" id=\"{anchor}\""));
    let label = match row.label.rsplit_once('.').filter(|_| !row.is_case) {
        Some((parent, name)) => format!("<span class=\"parent\">{}.</span>{}", escape(parent), escape(name)),
        None => escape(&row.label),
    };
    let kind =
        if row.kind.is_empty() { String::new() } else { format!(" <span class=\"type\">{}</span>", escape(&row.kind)) };
    let facts = each(&row.facts, |fact| {
        format!(
            " <span class=\"fact{}\">{}</span>",
            if fact == "required" { " required" } else { "" },
            to_inline_html(fact)
        )
    });
    let (notice, description) = (notice(row.notice.as_ref()), to_html(&row.description));
    format!(
        "<div class=\"{class}\"{id}><dt><code class=\"name\">{label}</code>{kind}{facts}</dt><dd>{notice}{description}</dd></div>\n"
    )
}

fn example(example: &Example) -> String {
    let figure = |class: &str, caption: &str, text: &str| {
        format!("<figure{class}><figcaption>{caption}</figcaption><pre><code>{}</code></pre></figure>", escape(text))
    };
    let outcome = match &example.outcome {
        Ok(result) => figure("", "Result", result),
        Err(code) => figure(" class=\"fails\"", "Error", code),
    };
    format!("<div class=\"example\">{}{outcome}</div>\n", figure("", "Arguments", &example.arguments))
}

fn milestone(milestone: &Milestone) -> String {
    let (class, when) = if milestone.is_past { ("past", "removed") } else { ("coming", "at the earliest") };
    let events = each(&milestone.events, |event| format!("<li>{}</li>\n", to_inline_html(event)));
    format!(
        "<li class=\"{class}\"><h3>{} <span class=\"title\">{when}</span></h3>\n<ul>\n{events}</ul></li>\n",
        milestone.version
    )
}
