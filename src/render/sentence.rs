//! Sentences in plain text. They become LaTeX or HTML only when they are written.

use super::references::Reference;
use super::words::list;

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

    /// The same sentence, said of only some things: "For a and b, the learner was…".
    pub fn only_for(&self, things: &[&str]) -> Self {
        let mut letters = self.text.chars();
        let first: String = letters.next().into_iter().flat_map(char::to_lowercase).collect();
        Self::citing(format!("For {}, {first}{}", list(things), letters.as_str()), &self.sources)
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

/// Each different item once, in its first place, with the names of all who have it.
pub fn with_owners<'a, T: PartialEq>(
    items: impl IntoIterator<Item = (&'a str, T)>,
) -> Vec<(T, Vec<&'a str>)> {
    let mut groups: Vec<(T, Vec<&str>)> = Vec::new();
    for (owner, item) in items {
        match groups.iter_mut().find(|(other, _)| *other == item) {
            Some((_, owners)) => owners.push(owner),
            None => groups.push((item, vec![owner])),
        }
    }
    groups
}
