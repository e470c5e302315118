//! The library's errors and warnings as the package's own classes.

use pyo3::prelude::*;
use whowins::{Error, Locale, Place, Setting, Warning};

/// The keyword argument for a choice. The library names none.
fn where_to_set(setting: Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::Game => "`whowins.games()`",
        Setting::Param => "`with_params`",
        Setting::Time => "`timeout=`",
        Setting::Memory => "`max_memory=`",
        Setting::From => "`start=`",
        Setting::To => "`to=`",
        Setting::Length => "`length=`",
        Setting::Conjecture => "`allow_conjecture=True`",
        Setting::Grundy => "`grundy=`",
        Setting::Vary => "`vary=`",
        _ => return None,
    })
}

/// The text, the message, the hint and the place.
pub type Remark = (String, String, Option<String>, Option<(String, usize, usize)>);

fn remark(text: String, message: &str, hint: Option<&str>, place: Option<Place>) -> Remark {
    (text, message.to_owned(), hint.map(str::to_owned), place.map(|place| (place.origin, place.line, place.column)))
}

pub fn warnings(warnings: Vec<Warning>, locale: Locale) -> Vec<Remark> {
    let worded = warnings.into_iter().map(|warning| warning.in_locale(locale));
    worded.map(|warning| remark(warning.to_string(), warning.message(), warning.hint(), warning.place())).collect()
}

pub fn exception(py: Python<'_>, error: Error, locale: Locale) -> PyErr {
    let mut error = error.in_locale(locale);
    if let (Some(hint), Some(keyword)) = (error.hint(), error.setting().and_then(where_to_set)) {
        error = error.clone().with_hint(format!("{hint} ({keyword})"));
    }
    let remark = remark(error.to_string(), error.message(), error.hint(), error.place());
    let made =
        py.import("whowins._errors").and_then(|errors| errors.call_method1("of_kind", (error.kind().name(), remark)));
    made.map_or_else(|cause| cause, PyErr::from_value)
}
