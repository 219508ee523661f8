//! The works that a methods paragraph can cite.

use super::latex;

#[derive(PartialEq)]
enum Venue {
    Journal { name: &'static str, volume: u32, pages: &'static str },
    Proceedings(&'static str),
    Book { publisher: &'static str },
}

#[derive(PartialEq)]
pub struct Reference {
    /// What `\cite` calls it.
    pub key: &'static str,
    authors: &'static [&'static str],
    title: &'static str,
    venue: Venue,
    year: u32,
}

impl Reference {
    pub fn bibtex(&self) -> String {
        let field = |name: &str, text: &str| format!("  {name} = {{{}}},\n", latex::line(text));
        let mut fields = field("author", &self.authors.join(" and "));
        // The second pair of braces keeps the title's capitals.
        fields += &format!("  title = {{{{{}}}}},\n", latex::line(self.title));
        let kind = match self.venue {
            Venue::Journal { name, volume, pages } => {
                fields += &field("journal", name);
                fields += &field("volume", &volume.to_string());
                fields += &field("pages", pages);
                "article"
            }
            Venue::Proceedings(name) => {
                fields += &field("booktitle", name);
                "inproceedings"
            }
            Venue::Book { publisher } => {
                fields += &field("publisher", publisher);
                "book"
            }
        };
        format!("@{kind}{{{},\n{fields}  year = {{{}}}\n}}\n", self.key, self.year)
    }

    /// `Holm 1979`, or `Long and others 2010`
    pub fn short(&self) -> String {
        let surnames: Vec<&str> =
            self.authors.iter().filter_map(|name| name.rsplit(' ').next()).collect();
        let names = if surnames.len() > 2 {
            format!("{} and others", surnames[0])
        } else {
            surnames.join(" and ")
        };
        format!("{names} {}", self.year)
    }

    /// As it stands in a list of references.
    pub fn plain(&self) -> String {
        let venue = match self.venue {
            Venue::Journal { name, volume, pages } => format!("{name} {volume}, {pages}"),
            Venue::Proceedings(name) => format!("In: {name}"),
            Venue::Book { publisher } => publisher.into(),
        };
        format!("{} ({}). {}. {venue}.", self.authors.join(", "), self.year, self.title)
    }
}

pub const TANGO: &Reference = &Reference {
    key: "tango1998",
    authors: &["Toshiro Tango"],
    title: "Equivalence test and confidence interval for the difference in proportions for the \
            paired-sample design",
    venue: Venue::Journal { name: "Statistics in Medicine", volume: 17, pages: "891–908" },
    year: 1998,
};

pub const MCNEMAR: &Reference = &Reference {
    key: "mcnemar1947",
    authors: &["Quinn McNemar"],
    title: "Note on the sampling error of the difference between correlated proportions or \
            percentages",
    venue: Venue::Journal { name: "Psychometrika", volume: 12, pages: "153–157" },
    year: 1947,
};

pub const HOLM: &Reference = &Reference {
    key: "holm1979",
    authors: &["Sture Holm"],
    title: "A simple sequentially rejective multiple test procedure",
    venue: Venue::Journal {
        name: "Scandinavian Journal of Statistics", volume: 6, pages: "65–70"
    },
    year: 1979,
};

pub const WALD: &Reference = &Reference {
    key: "wald1945",
    authors: &["Abraham Wald"],
    title: "Sequential tests of statistical hypotheses",
    venue: Venue::Journal {
        name: "The Annals of Mathematical Statistics",
        volume: 16,
        pages: "117–186",
    },
    year: 1945,
};

pub const BRADLEY_TERRY: &Reference = &Reference {
    key: "bradley1952",
    authors: &["Ralph A. Bradley", "Milton E. Terry"],
    title: "Rank analysis of incomplete block designs: I. The method of paired comparisons",
    venue: Venue::Journal { name: "Biometrika", volume: 39, pages: "324–345" },
    year: 1952,
};

pub const NEWCOMBE: &Reference = &Reference {
    key: "newcombe1998",
    authors: &["Robert G. Newcombe"],
    title: "Interval estimation for the difference between independent proportions: comparison \
            of eleven methods",
    venue: Venue::Journal { name: "Statistics in Medicine", volume: 17, pages: "873–890" },
    year: 1998,
};

pub const MIVAT: &Reference = &Reference {
    key: "white2009",
    authors: &["Martha White", "Michael Bowling"],
    title: "Learning a value analysis tool for agent evaluation",
    venue: Venue::Proceedings(
        "Proceedings of the 21st International Joint Conference on Artificial Intelligence",
    ),
    year: 2009,
};

pub const AIVAT: &Reference = &Reference {
    key: "burch2018",
    authors: &[
        "Neil Burch",
        "Martin Schmid",
        "Matej Moravčík",
        "Dustin Morrill",
        "Michael Bowling",
    ],
    title: "AIVAT: A new variance reduction technique for agent evaluation in imperfect \
            information games",
    venue: Venue::Proceedings("Proceedings of the 32nd AAAI Conference on Artificial Intelligence"),
    year: 2018,
};

pub const ALPHA_BETA: &Reference = &Reference {
    key: "knuth1975",
    authors: &["Donald E. Knuth", "Ronald W. Moore"],
    title: "An analysis of alpha-beta pruning",
    venue: Venue::Journal { name: "Artificial Intelligence", volume: 6, pages: "293–326" },
    year: 1975,
};

pub const PIMC: &Reference = &Reference {
    key: "long2010",
    authors: &["Jeffrey Long", "Nathan R. Sturtevant", "Michael Buro", "Timothy Furtak"],
    title: "Understanding the success of perfect information Monte Carlo sampling in game tree \
            search",
    venue: Venue::Proceedings("Proceedings of the 24th AAAI Conference on Artificial Intelligence"),
    year: 2010,
};

pub const ISMCTS: &Reference = &Reference {
    key: "cowling2012",
    authors: &["Peter I. Cowling", "Edward J. Powley", "Daniel Whitehouse"],
    title: "Information set Monte Carlo tree search",
    venue: Venue::Journal {
        name: "IEEE Transactions on Computational Intelligence and AI in Games",
        volume: 4,
        pages: "120–143",
    },
    year: 2012,
};

pub const RFE: &Reference = &Reference {
    key: "guyon2002",
    authors: &["Isabelle Guyon", "Jason Weston", "Stephen Barnhill", "Vladimir Vapnik"],
    title: "Gene selection for cancer classification using support vector machines",
    venue: Venue::Journal { name: "Machine Learning", volume: 46, pages: "389–422" },
    year: 2002,
};

pub const PERMUTATION: &Reference = &Reference {
    key: "breiman2001",
    authors: &["Leo Breiman"],
    title: "Random forests",
    venue: Venue::Journal { name: "Machine Learning", volume: 45, pages: "5–32" },
    year: 2001,
};

pub const BAGGING: &Reference = &Reference {
    key: "breiman1996",
    authors: &["Leo Breiman"],
    title: "Bagging predictors",
    venue: Venue::Journal { name: "Machine Learning", volume: 24, pages: "123–140" },
    year: 1996,
};

pub const ID3: &Reference = &Reference {
    key: "quinlan1986",
    authors: &["J. Ross Quinlan"],
    title: "Induction of decision trees",
    venue: Venue::Journal { name: "Machine Learning", volume: 1, pages: "81–106" },
    year: 1986,
};

pub const C45: &Reference = &Reference {
    key: "quinlan1993",
    authors: &["J. Ross Quinlan"],
    title: "C4.5: Programs for Machine Learning",
    venue: Venue::Book { publisher: "Morgan Kaufmann" },
    year: 1993,
};

pub const ADAM: &Reference = &Reference {
    key: "kingma2015",
    authors: &["Diederik P. Kingma", "Jimmy Ba"],
    title: "Adam: A method for stochastic optimization",
    venue: Venue::Proceedings("3rd International Conference on Learning Representations"),
    year: 2015,
};

pub const RPROP: &Reference = &Reference {
    key: "igel2000",
    authors: &["Christian Igel", "Michael Hüsken"],
    title: "Improving the Rprop learning algorithm",
    venue: Venue::Proceedings(
        "Proceedings of the Second International Symposium on Neural Computation",
    ),
    year: 2000,
};
