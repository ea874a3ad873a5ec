//! Messages in the page's own terms: they name its controls, and never flags.

use std::error::Error;

use minhp_formats::{Remedy, Settings};

pub(crate) fn of_remedy(remedy: Remedy) -> String {
    let control = match remedy.option {
        "rules" => return "“Rules file”".to_owned(),
        "max-cells" | "max-spool" => return "the limit, as only the command can,".to_owned(),
        "format" => "Kind of file",
        "header" => "Header row",
        "row-labels" => "Row labels",
        "scale" => "Scale",
        "sheet" => "Sheet",
        _ => return format!("`{}` in the rules file", line_of_rules(remedy)),
    };
    let value = remedy.value.map_or(String::new(), |value| format!(" set to {value}"));
    format!("“{control}”{value} (under Text & files)")
}

fn line_of_rules(Remedy { option, value, .. }: Remedy) -> String {
    let setting = Settings::ALL.iter().find(|setting| setting.name == option);
    let name = setting.map_or(option, |setting| setting.toml_name);
    match value {
        None => name.to_owned(),
        Some(number) if number.parse::<f64>().is_ok() => format!("{name} = {number}"),
        Some(text) => format!("{name} = \"{text}\""),
    }
}

pub(crate) fn of_message(message: &str) -> String {
    let message = message.replace("`minhp legend`", "“Draft rules”");
    message.replace("put it there, or", "drop that file here too, or")
}

pub(crate) fn of_error(error: &(dyn Error + 'static)) -> String {
    let worded = error.downcast_ref::<minhp_formats::Error>().map(|error| error.worded(of_remedy));
    of_message(&worded.unwrap_or_else(|| error.to_string()))
}
