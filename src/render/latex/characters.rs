//! Each character as pdflatex can show it without a package, and about how wide it is then.

/// Each word is a character, and then the name of its command in a formula.
const GREEK: &str = "\
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota \
    κkappa λlambda μmu µmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi \
    χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi \
    ΩOmega";
const SIGNS: &str = "\
    ≥geq ≤leq ≠neq ≈approx ≡equiv ∼sim ±pm ×times ÷div ·cdot •bullet ∞infty ∑Sigma ∏Pi \
    √surd ∂partial ∈in ∩cap ∪cup ∧wedge ∨vee ¬neg ∅emptyset ←leftarrow →rightarrow \
    ↔leftrightarrow ↑uparrow ↓downarrow ⇒Rightarrow ♠spadesuit ♤spadesuit ♥heartsuit \
    ♡heartsuit ♦diamondsuit ♢diamondsuit ♣clubsuit ♧clubsuit †dagger §S ¶P";

/// These Greek letters have no command, because they look like the Latin ones.
const GREEK_TWINS: &str = "ΑΒΕΖΗΙΚΜΝΟΡΤΧο";
const LATIN_TWINS: &str = "ABEZHIKMNOPTXo";

const DIGITS: &str = "0123456789";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

struct Accent {
    /// The accent alone, which may follow a letter as a character of its own.
    mark: char,
    command: char,
    accented: &'static str,
    /// The same letters without the accent.
    bare: &'static str,
}

const fn accent(mark: char, command: char, accented: &'static str, bare: &'static str) -> Accent {
    Accent { mark, command, accented, bare }
}

const ACCENTS: &[Accent] = &[
    accent('\u{300}', '`', "ÀÈÌÒÙàèìòù", "AEIOUaeiou"),
    accent('\u{301}', '\'', "ÁÉÍÓÚÝáéíóúýĆćĹĺŃńŔŕŚśŹź", "AEIOUYaeiouyCcLlNnRrSsZz"),
    accent('\u{302}', '^', "ÂÊÎÔÛâêîôûĈĉĜĝĤĥĴĵŜŝŴŵŶŷ", "AEIOUaeiouCcGgHhJjSsWwYy"),
    accent('\u{303}', '~', "ÃÑÕãñõĨĩŨũ", "ANOanoIiUu"),
    accent('\u{304}', '=', "ĀāĒēĪīŌōŪū", "AaEeIiOoUu"),
    accent('\u{306}', 'u', "ĂăĔĕĞğĬĭŎŏŬŭ", "AaEeGgIiOoUu"),
    accent('\u{307}', '.', "ĊċĖėĠġİŻż", "CcEeGgIZz"),
    accent('\u{308}', '"', "ÄËÏÖÜäëïöüÿŸ", "AEIOUaeiouyY"),
    accent('\u{30a}', 'r', "ÅåŮů", "AaUu"),
    accent('\u{30b}', 'H', "ŐőŰű", "OoUu"),
    accent('\u{30c}', 'v', "ČčĎďĚěĽľŇňŘřŠšŤťŽž", "CcDdEeLlNnRrSsTtZz"),
    accent('\u{327}', 'c', "ÇçĢģĶķĻļŅņŖŗŞşŢţ", "CcGgKkLlNnRrSsTt"),
    // The usual fonts lack the comma below and the ogonek. A cedilla looks most like them.
    accent('\u{326}', 'c', "ȘșȚț", "SsTt"),
    accent('\u{328}', 'c', "ĄąĘęĮįŲų", "AaEeIiUu"),
];

/// The character of `to` that stands where `character` does in `from`.
fn counterpart(character: char, from: &str, to: &str) -> Option<char> {
    to.chars().nth(from.chars().position(|other| other == character)?)
}

impl Accent {
    /// The outer braces let BibTeX take it for one letter.
    fn on(&self, letter: char) -> String {
        let is_above = self.command != 'c';
        let without_dot = if is_above && matches!(letter, 'i' | 'j') { "\\" } else { "" };
        format!("{{\\{}{{{without_dot}{letter}}}}}", self.command)
    }
}

/// A letter with the accent that follows it, as macOS writes file names.
pub fn combined(letter: char, mark: char) -> Option<String> {
    let accent = ACCENTS.iter().find(|accent| accent.mark == mark)?;
    letter.is_ascii_alphabetic().then(|| accent.on(letter))
}

pub fn is_accent(character: char) -> bool {
    ACCENTS.iter().any(|accent| accent.mark == character)
}

fn special(character: char) -> Option<&'static str> {
    Some(match character {
        '&' => r"\&",
        '%' => r"\%",
        '#' => r"\#",
        '_' => r"\_",
        '{' => r"\{",
        '}' => r"\}",
        '$' => r"$\$$",
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '<' => "$<$",
        '>' => "$>$",
        '|' => "$|$",
        '"' => r"\texttt{\char34}",
        '`' => r"\`{}",
        // After a line break, these would be read as its argument.
        '[' => "{[}",
        '*' => "{*}",
        '\u{a0}' => "~",
        '−' => "$-$",
        '‐' | '‑' => "-",
        '–' => "--",
        '—' => "---",
        '…' => r"\ldots{}",
        '‘' => "{`}",
        '’' => "'",
        '“' => "{``}",
        '”' => "''",
        '°' => r"$^\circ$",
        '½' => "1/2",
        '¼' => "1/4",
        '¾' => "3/4",
        '¡' => r"\textexclamdown{}",
        '¿' => r"\textquestiondown{}",
        '£' => r"$\mathsterling$",
        '€' => "EUR",
        'ß' => r"{\ss}",
        'æ' => r"{\ae}",
        'Æ' => r"{\AE}",
        'œ' => r"{\oe}",
        'Œ' => r"{\OE}",
        'ø' => r"{\o}",
        'Ø' => r"{\O}",
        'ł' => r"{\l}",
        'Ł' => r"{\L}",
        'ı' => r"{\i}",
        'ĳ' => "ij",
        'Ĳ' => "IJ",
        // This only asks for the coloured form of the sign before it, as phones write the suits.
        '\u{fe0f}' => "",
        _ => return None,
    })
}

/// `None` for a character that pdflatex cannot show.
pub fn command(character: char) -> Option<String> {
    if let Some(command) = special(character) {
        return Some(command.into());
    }
    if character.is_ascii_graphic() {
        return Some(character.into());
    }

    let mut words = GREEK.split(' ').chain(SIGNS.split(' '));
    if let Some(name) = words.find_map(|word| word.strip_prefix(character)) {
        return Some(format!("$\\{name}$"));
    }
    if let Some(twin) = counterpart(character, GREEK_TWINS, LATIN_TWINS) {
        return Some(twin.into());
    }
    if let Some(digit) = counterpart(character, SUPERSCRIPTS, DIGITS) {
        return Some(format!("$^{digit}$"));
    }
    if let Some(digit) = counterpart(character, SUBSCRIPTS, DIGITS) {
        return Some(format!("$_{digit}$"));
    }
    ACCENTS.iter().find_map(|accent| {
        counterpart(character, accent.accented, accent.bare).map(|letter| accent.on(letter))
    })
}

/// The most that a character takes in LaTeX's own font, as a share of the text's size. The other
/// fonts that papers use are narrower.
pub fn width(character: char) -> f32 {
    match character {
        '!' | '\'' | ',' | '.' | ':' | ';' | '[' | ']' | 'i' | 'l' | '|' => 0.29,
        ' ' | '\u{a0}' | '-' | 'f' | 'j' => 0.35,
        '(' | ')' | 'I' | 'r' | 's' | 't' => 0.41,
        'c' | 'e' | 'z' => 0.46,
        '0'..='9' | 'a' | 'g' | 'o' | '/' | '–' => 0.52,
        'w' => 0.75,
        'm' | '%' | '#' => 0.86,
        'a'..='z' => 0.58,
        'M' | 'W' => 1.06,
        // The usual fonts draw this as a rule, but others have a character of a digit's width.
        '_' => 0.8,
        '−' | '!'..='~' => 0.81,
        '€' => 2.3,
        '…' | '½' | '¼' | '¾' | 'Ĳ' => 1.6,
        _ => 1.06,
    }
}
