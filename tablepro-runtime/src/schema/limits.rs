//! Adds the limits of `#[arg]` to a parameter's schema, since schemars sees only the parameter's type.

use schemars::Schema;
use serde_json::Value;
use tablepro_contract::{Count, Limits};

use super::forms::{Expander, Expansion};
use super::keywords::Keywords;

/// `schema`, with each of its forms within `limits`. Its references are to `root`.
pub(super) fn limited(schema: &Value, limits: &Limits, root: &Schema) -> Keywords {
    let Expansion { mut notes, forms } = Expander::new(root, true).expand(schema, &[], "");
    let forms = forms.into_iter().map(|form| limit_form(form.keywords, limits, root));
    notes.overwrite(&Keywords::any_of(forms.collect()));
    notes
}

fn limit_form(mut form: Keywords, limits: &Limits, root: &Schema) -> Keywords {
    let is_map = form.has("patternProperties") || form.get("additionalProperties").is_some_and(|rest| rest != false);
    match form.kind() {
        _ if form.has("const") => {}
        "integer" | "number" => {
            limits.min.inspect(|min| form.tighten("minimum", &min.to_json()));
            limits.max.inspect(|max| form.tighten("maximum", &max.to_json()));
        }
        "string" => {
            limit_count(&mut form, "minLength", "maxLength", limits.length);
            limits.pattern.inspect(|pattern| form.set_text("pattern", pattern));
            limits.format.inspect(|format| form.set_text("format", format));
        }
        "array" => {
            limit_count(&mut form, "minItems", "maxItems", limits.length);
            if let Some((items, inner)) = form.get("items").zip(limits.inner) {
                form.set("items", limited(items, inner, root).into());
            }
        }
        "object" if is_map => limit_count(&mut form, "minProperties", "maxProperties", limits.length),
        _ => {}
    }
    form
}

fn limit_count(form: &mut Keywords, min: &str, max: &str, count: Count) {
    if count.min > 0 {
        form.tighten(min, &count.min.into());
    }
    if count.max < u64::MAX {
        form.tighten(max, &count.max.into());
    }
}
