//! Sentences in plain text. They become LaTeX or HTML only when they are written.

use super::references::Reference;

#[derive(Clone, PartialEq)]
pub struct Sentence {
    pub text: String,
    pub sources: Vec<&'static Reference>,
}

pub type Paragraph = Vec<Sentence>;

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self { text, sources: Vec::new() }
    }
}

impl From<&str> for Sentence {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Sentence {
    /// A sentence of the methods, with works to cite before its full stop.
    pub fn citing(text: impl Into<String>, sources: &[&'static Reference]) -> Self {
        Self { text: text.into(), sources: sources.to_vec() }
    }

    /// The sentence in a format. `cite` turns the sources into the mark that refers to them.
    pub fn written(
        &self,
        escape: impl Fn(&str) -> String,
        cite: impl Fn(&[&'static Reference]) -> String,
    ) -> String {
        if self.sources.is_empty() {
            return escape(&self.text);
        }
        format!("{}{}.", escape(self.text.trim_end_matches('.')), cite(&self.sources))
    }
}

/// Adds the items that the list does not have yet.
pub fn add_new<T: Clone + PartialEq>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}
