//! What each column of a file is for: a feature, the label, the group, or nothing.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Format, GROUP, LABEL};
use crate::error::{Result, require};
use crate::input::{echo, unknown};

/// How the user wants the columns of a table to be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Roles {
    /// The table's label column.
    /// Without it: won, else the last.
    pub label: Option<String>,
    /// The column whose rows belong together.
    /// Without it: game, or another column that clearly names games.
    pub group: Option<String>,
    /// Take the label as a number to predict, not as a class.
    pub regression: bool,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// Columns that are features, although they look like the names of rows or games.
    pub include: Vec<String>,
    /// Text columns to code as a column of 0 and 1 for each value.
    pub one_hot: Vec<String>,
    /// Rank each column as a feature of its own, even if its name has a dot.
    pub separate_columns: bool,
    /// As `include`, but for names that the table need not have.
    #[serde(skip)]
    pub known_features: Vec<String>,
}

/// What one column of a file is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Holds the column's number among the features.
    Feature(u32),
    Label,
    Group,
    /// The row names or numbers that pandas and R put in front.
    RowNames,
    /// A column without a name, which must be empty.
    Spacer,
    Ignored,
}

/// The roles of all the columns of a file.
pub struct Assignment {
    /// In the order of the header.
    pub roles: Vec<Role>,
    /// For each feature, whether it is to be coded as columns of 0 and 1.
    pub is_one_hot: Vec<bool>,
    /// The columns that the user has called features.
    pub included: Vec<String>,
}

/// The place of the column with this name. Letter case counts only where it tells two apart.
pub fn find(header: &[String], name: &str) -> Option<usize> {
    // Commas separate the names in a list, so a name may be given without its own commas.
    let plain = |name: &str| name.trim().trim_start_matches("# ").replace(',', "").to_lowercase();

    let exact = header.iter().position(|column| column == name.trim());
    exact.or_else(|| header.iter().position(|column| plain(column) == plain(name)))
}

/// The place of a column that the user gave by its name, or by its number counted from 1.
fn require_column(header: &[String], given: &str) -> Result<usize> {
    if let Some(place) = find(header, given) {
        return Ok(place);
    }
    match given.trim().parse::<usize>() {
        Ok(number) if (1..=header.len()).contains(&number) => Ok(number - 1),
        _ => Err(unknown("column", given, header.iter().filter(|name| !name.is_empty()))),
    }
}

/// Column names as one argument for `--ignore` or `--one-hot`, ready to paste into a shell.
pub fn as_argument(names: &[&str]) -> String {
    let names: Vec<String> = names.iter().map(|name| name.replace(',', "")).collect();
    let list = names.join(",").replace(char::is_control, "\u{fffd}");
    if list.chars().all(|c| c.is_alphanumeric() || "_.,-".contains(c)) {
        list
    } else {
        format!("'{}'", list.replace('\'', r"'\''"))
    }
}

/// Whether the name and the place of a column show that it only names the rows.
fn holds_row_names(header: &[String], place: usize) -> bool {
    let name = header[place].to_lowercase();
    let is_leading_blank = header[..=place].iter().all(String::is_empty);
    is_leading_blank || (place == 0 && name == "index") || name.starts_with("unnamed: 0")
}

impl Roles {
    fn label_place(&self, header: &[String], ignored: &[usize]) -> Result<usize> {
        if let Some(name) = &self.label {
            return require_column(header, name);
        }
        let is_usable = |place: &usize| !header[*place].is_empty() && !ignored.contains(place);
        let last = (0..header.len()).rfind(is_usable);
        Ok(find(header, LABEL).filter(is_usable).or(last).unwrap_or(0))
    }

    /// Gives each column of a header its role.
    pub(super) fn assign(&self, header: &[String], format: Format) -> Result<Assignment> {
        let places = |names: &[String]| -> Result<Vec<usize>> {
            names.iter().map(|name| require_column(header, name)).collect()
        };
        let ignored = places(&self.ignore)?;
        let one_hot = places(&self.one_hot)?;
        let included = places(&self.include)?;
        let label = self.label_place(header, &ignored)?;
        let group = match &self.group {
            Some(name) => Some(require_column(header, name)?),
            None => find(header, GROUP).filter(|place| {
                *place != label
                    && [&ignored, &one_hot, &included].iter().all(|named| !named.contains(place))
            }),
        };
        require!(
            group != Some(label),
            "`{}` cannot be both the label and the group; name two columns",
            echo(&header[label])
        );

        let mut roles = Vec::new();
        let mut is_one_hot = Vec::new();
        for (place, name) in header.iter().enumerate() {
            let is_coded = one_hot.contains(&place);
            let is_wanted = is_coded || included.contains(&place);
            let role = if place == label {
                Role::Label
            } else if Some(place) == group {
                Role::Group
            } else if ignored.contains(&place) {
                Role::Ignored
            } else if format != Format::Arff && !is_wanted && holds_row_names(header, place) {
                Role::RowNames
            } else if name.is_empty() {
                Role::Spacer
            } else {
                is_one_hot.push(is_coded);
                Role::Feature(is_one_hot.len() as u32 - 1)
            };
            require!(
                role == Role::Ignored || !ignored.contains(&place),
                "`{}` is the label or the group, so it cannot be left out; take it out of --ignore",
                echo(name)
            );
            require!(
                matches!(role, Role::Feature(_)) || !is_coded,
                "`{}` is not a feature, so it cannot be coded; take it out of --one-hot",
                echo(name)
            );
            require!(
                matches!(role, Role::Feature(_)) || !is_wanted,
                "`{}` is the label, the group or left out, so it is no feature; take it out of \
                 --include",
                echo(name)
            );
            roles.push(role);
        }

        require_distinct_names(header, &roles, format)?;
        let named = included.iter().chain(&one_hot).map(|&place| &header[place]);
        let included = named.chain(&self.known_features).cloned().collect();
        Ok(Assignment { roles, is_one_hot, included })
    }
}

fn require_distinct_names(header: &[String], roles: &[Role], format: Format) -> Result<()> {
    let mut seen = HashSet::new();
    let mut label_and_group = Vec::new();
    for (name, role) in header.iter().zip(roles) {
        if matches!(role, Role::Label | Role::Group) {
            seen.insert(name);
            label_and_group.push(name.to_lowercase());
        }
    }

    for (place, name) in header.iter().enumerate() {
        if !matches!(roles[place], Role::Feature(_)) {
            continue;
        }
        // In a spreadsheet, `Won` beside `won` is most likely a copy that gives the label away.
        let is_copy = format != Format::Arff && label_and_group.contains(&name.to_lowercase());
        require!(
            seen.insert(name) && !is_copy,
            "two columns are named `{}`; rename one, or add --ignore {}",
            echo(name),
            place + 1
        );
    }
    Ok(())
}
