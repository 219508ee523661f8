//! The works that a methods paragraph can cite.

use self::Venue::{Book, Journal, Proceedings};
use super::latex;

#[derive(PartialEq)]
enum Venue {
    /// Its name, the volume and the pages.
    Journal(&'static str, u32, &'static str),
    Proceedings(&'static str),
    /// By its publisher.
    Book(&'static str),
}

#[derive(PartialEq)]
pub struct Reference {
    /// What `\cite` calls it. It ends in the year.
    pub key: &'static str,
    /// With `and` between them.
    authors: &'static str,
    title: &'static str,
    venue: Venue,
}

impl Reference {
    fn year(&self) -> &str {
        &self.key[self.key.len() - 4..]
    }

    pub fn bibtex(&self) -> String {
        let field = |name: &str, text: &str| format!("  {name} = {{{}}},\n", latex::line(text));
        let mut fields = field("author", self.authors);
        // The second pair of braces keeps the title's capitals.
        fields += &format!("  title = {{{{{}}}}},\n", latex::line(self.title));
        let kind = match self.venue {
            Journal(name, volume, pages) => {
                fields += &field("journal", name);
                fields += &field("volume", &volume.to_string());
                fields += &field("pages", pages);
                "article"
            }
            Proceedings(name) => {
                fields += &field("booktitle", name);
                "inproceedings"
            }
            Book(publisher) => {
                fields += &field("publisher", publisher);
                "book"
            }
        };
        format!("@{kind}{{{},\n{fields}  year = {{{}}}\n}}\n", self.key, self.year())
    }

    /// `Holm 1979`, or `Long and others 2010`
    pub fn short(&self) -> String {
        let surnames: Vec<&str> =
            self.authors.split(" and ").filter_map(|name| name.rsplit(' ').next()).collect();
        let names = if surnames.len() > 2 {
            format!("{} and others", surnames[0])
        } else {
            surnames.join(" and ")
        };
        format!("{names} {}", self.year())
    }

    /// As it stands in a list of references.
    pub fn plain(&self) -> String {
        let venue = match self.venue {
            Journal(name, volume, pages) => format!("{name} {volume}, {pages}"),
            Proceedings(name) => format!("In: {name}"),
            Book(publisher) => publisher.into(),
        };
        format!(
            "{} ({}). {}. {venue}.",
            self.authors.replace(" and ", ", "),
            self.year(),
            self.title
        )
    }
}

pub const TANGO: &Reference = &Reference {
    key: "tango1998",
    authors: "Toshiro Tango",
    title: "Equivalence test and confidence interval for the difference in \
     proportions for the paired-sample design",
    venue: Journal("Statistics in Medicine", 17, "891–908"),
};

pub const MCNEMAR: &Reference = &Reference {
    key: "mcnemar1947",
    authors: "Quinn McNemar",
    title: "Note on the sampling error of the difference between correlated \
     proportions or percentages",
    venue: Journal("Psychometrika", 12, "153–157"),
};

pub const HOLM: &Reference = &Reference {
    key: "holm1979",
    authors: "Sture Holm",
    title: "A simple sequentially rejective multiple test procedure",
    venue: Journal("Scandinavian Journal of Statistics", 6, "65–70"),
};

pub const WALD: &Reference = &Reference {
    key: "wald1945",
    authors: "Abraham Wald",
    title: "Sequential tests of statistical hypotheses",
    venue: Journal("The Annals of Mathematical Statistics", 16, "117–186"),
};

pub const BRADLEY_TERRY: &Reference = &Reference {
    key: "bradley1952",
    authors: "Ralph A. Bradley and Milton E. Terry",
    title: "Rank analysis of incomplete block designs: I. The method of paired comparisons",
    venue: Journal("Biometrika", 39, "324–345"),
};

pub const NEWCOMBE: &Reference = &Reference {
    key: "newcombe1998",
    authors: "Robert G. Newcombe",
    title: "Interval estimation for the difference between independent proportions: \
     comparison of eleven methods",
    venue: Journal("Statistics in Medicine", 17, "873–890"),
};

pub const MIVAT: &Reference = &Reference {
    key: "white2009",
    authors: "Martha White and Michael Bowling",
    title: "Learning a value analysis tool for agent evaluation",
    venue: Proceedings(
        "Proceedings of the 21st International Joint Conference on Artificial Intelligence",
    ),
};

pub const AIVAT: &Reference = &Reference {
    key: "burch2018",
    authors: "Neil Burch and Martin Schmid and Matej Moravčík and Dustin Morrill and \
     Michael Bowling",
    title: "AIVAT: A new variance reduction technique for agent evaluation in \
     imperfect information games",
    venue: Proceedings("Proceedings of the 32nd AAAI Conference on Artificial Intelligence"),
};

pub const ALPHA_BETA: &Reference = &Reference {
    key: "knuth1975",
    authors: "Donald E. Knuth and Ronald W. Moore",
    title: "An analysis of alpha-beta pruning",
    venue: Journal("Artificial Intelligence", 6, "293–326"),
};

pub const PIMC: &Reference = &Reference {
    key: "long2010",
    authors: "Jeffrey Long and Nathan R. Sturtevant and Michael Buro and Timothy Furtak",
    title: "Understanding the success of perfect information Monte Carlo sampling \
     in game tree search",
    venue: Proceedings("Proceedings of the 24th AAAI Conference on Artificial Intelligence"),
};

pub const ISMCTS: &Reference = &Reference {
    key: "cowling2012",
    authors: "Peter I. Cowling and Edward J. Powley and Daniel Whitehouse",
    title: "Information set Monte Carlo tree search",
    venue: Journal("IEEE Transactions on Computational Intelligence and AI in Games", 4, "120–143"),
};

pub const RFE: &Reference = &Reference {
    key: "guyon2002",
    authors: "Isabelle Guyon and Jason Weston and Stephen Barnhill and Vladimir Vapnik",
    title: "Gene selection for cancer classification using support vector machines",
    venue: Journal("Machine Learning", 46, "389–422"),
};

pub const PERMUTATION: &Reference = &Reference {
    key: "breiman2001",
    authors: "Leo Breiman",
    title: "Random forests",
    venue: Journal("Machine Learning", 45, "5–32"),
};

pub const BAGGING: &Reference = &Reference {
    key: "breiman1996",
    authors: "Leo Breiman",
    title: "Bagging predictors",
    venue: Journal("Machine Learning", 24, "123–140"),
};

pub const ID3: &Reference = &Reference {
    key: "quinlan1986",
    authors: "J. Ross Quinlan",
    title: "Induction of decision trees",
    venue: Journal("Machine Learning", 1, "81–106"),
};

pub const C45: &Reference = &Reference {
    key: "quinlan1993",
    authors: "J. Ross Quinlan",
    title: "C4.5: Programs for Machine Learning",
    venue: Book("Morgan Kaufmann"),
};

pub const ADAM: &Reference = &Reference {
    key: "kingma2015",
    authors: "Diederik P. Kingma and Jimmy Ba",
    title: "Adam: A method for stochastic optimization",
    venue: Proceedings("3rd International Conference on Learning Representations"),
};

pub const RPROP: &Reference = &Reference {
    key: "igel2000",
    authors: "Christian Igel and Michael Hüsken",
    title: "Improving the Rprop learning algorithm",
    venue: Proceedings("Proceedings of the Second International Symposium on Neural Computation"),
};
