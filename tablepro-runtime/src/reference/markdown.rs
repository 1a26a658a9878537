//! The reference as one Markdown file.

use super::prose::{code, fence, to_markdown};
use super::rows::Row;
use super::{Article, Example, MARK, Reference, Table};

impl Reference {
    pub fn markdown(&self) -> String {
        let mut blocks = vec![
            MARK.to_owned(),
            format!("# {} {}", to_markdown(&self.title), self.version),
            to_markdown(&self.description),
        ];
        let contents = self.sections.iter().map(|section| {
            let link = |article: &Article| {
                format!(
                    "[{}](#{}){}",
                    code(article.name),
                    article.anchor,
                    if article.is_deprecated { " (deprecated)" } else { "" }
                )
            };
            format!("- **{}:** {}", section.title, section.articles.iter().map(link).collect::<Vec<_>>().join(", "))
        });
        blocks.push(contents.chain(["- [Timeline](#timeline)".to_owned()]).collect::<Vec<_>>().join("\n"));
        for section in &self.sections {
            blocks.push(format!("## {}", section.title));
            blocks.extend(section.articles.iter().flat_map(article));
        }
        blocks.push("## Timeline".to_owned());
        blocks.extend(
            self.timeline.is_empty().then(|| "Nothing is deprecated, and nothing has been removed.".to_owned()),
        );
        for milestone in &self.timeline {
            blocks.push(format!(
                "### {} {}",
                if milestone.is_past { "In" } else { "No earlier than" },
                milestone.version
            ));
            blocks.push(milestone.events.iter().map(|event| format!("- {event}")).collect::<Vec<_>>().join("\n"));
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}

fn article(article: &Article) -> Vec<String> {
    let title = article.title.map(|title| format!("**{}**", to_markdown(title)));
    let badges = title.into_iter().chain(article.badges.iter().map(|(_, badge)| badge.clone()));
    let mut blocks = vec![
        format!("<a id=\"{}\"></a>", article.anchor),
        format!("### {}", code(article.name)),
        badges.collect::<Vec<_>>().join(" · "),
    ];
    blocks.extend(article.notice.iter().map(|notice| format!("> {}", to_markdown(notice).replace('\n', "\n> "))));
    blocks.push(to_markdown(article.description));
    blocks.extend(article.tables.iter().flat_map(|each| [format!("#### {}", each.title), table(each)]));
    blocks.extend((!article.examples.is_empty()).then(|| "#### Examples".to_owned()));
    blocks.extend(article.examples.iter().map(example));
    blocks
}

fn table(table: &Table) -> String {
    if table.rows.is_empty() {
        return table.otherwise.to_owned();
    }
    let headings = ["Name", "Type", "Notes", "Description"].map(str::to_owned);
    let rows: Vec<_> = table.rows.iter().map(cells).collect();
    if rows.iter().all(|row| row[1..].iter().all(String::is_empty)) {
        return rows.iter().map(|[name, ..]| format!("- {name}")).collect::<Vec<_>>().join("\n");
    }
    let line = |cells: &[String; 4]| {
        let used = (0..cells.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty()));
        used.map(|column| format!("| {} ", cells[column])).collect::<String>() + "|"
    };
    let head = [line(&headings), line(&["---"; 4].map(str::to_owned))];
    head.into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
}

fn cells(row: &Row) -> [String; 4] {
    let anchor = row.anchor.iter().map(|anchor| format!("<a id=\"{anchor}\"></a>")).collect::<String>();
    let label = if row.is_case { format!("*case* {}", code(&row.label)) } else { code(&row.label) };
    let notice = row.notice.iter().map(|notice| format!("**{}**", to_markdown(notice)));
    let description = notice.chain([to_markdown(&row.description)]).collect::<Vec<_>>().join("\n\n");
    let one_line = |text: &str| {
        text.trim().replace("\n\n", "<br>").replace("\n- ", "<br>- ").replace('\n', " ").replace('|', "\\|")
    };
    [
        format!("{}{anchor}{label}", "&emsp;".repeat(row.depth)),
        to_markdown(&row.kind),
        row.facts.join(", "),
        description,
    ]
    .map(|cell| one_line(&cell))
}

fn example(example: &Example) -> String {
    let block = |json: &str| format!("{0}json\n{json}\n{0}", fence(json, 3));
    let outcome = match &example.outcome {
        Ok(result) => format!("it returns\n\n{}", block(result)),
        Err(error) => format!("it fails with {}.", code(error)),
    };
    format!("Given\n\n{}\n\n{outcome}", block(&example.arguments))
}
