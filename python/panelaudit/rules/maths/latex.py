"""Brings a formula, typed plainly or in LaTeX, into the one spelling that the parser is given."""

import re
from typing import Any

_FUNCTIONS = r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|ln|log|exp"
_GREEK = "pi|alpha|beta|gamma|delta|theta|lambda|mu|sigma|phi|omega"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ", "0123456789-n")
_GROUP = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)"
_ATOM = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\[a-z]+|\w"
_MAGNITUDES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_AFTER_NUMBER = r"(?<=[\d})]) *\\(?:text|mbox|mathrm) ?\{"
_UNIT = re.compile(
    rf"{_AFTER_NUMBER}(?! ?(?:{_FUNCTIONS}|{_GREEK}) ?\}})"
    r"( ?[a-zA-Z]{2}[a-zA-Z ./]*| {1,2}[a-z])\}(?:\^\{?\d\}?)?"
)


def _compiled(rewrites: dict[str, Any]) -> list[tuple[re.Pattern[str], Any]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rewrites.items()]


_TIDYING = _compiled(
    {
        r"\\begin\{[bp]?matrix\}(.*?)\\end\{[bp]?matrix\}": lambda match: f"[{match[1]}]".replace(
            "&", ","
        ).replace("\\\\", ";"),
        r"(?<=\d)(?:\{,\}|,\\!)\s*(?=\d{3})": "",
        r"\\(?:left|right|displaystyle|[bB]igg?[lr]?)(?![a-z])|\\?\$|\\[()\[\]!]|[\"`]": "",
        r"\\[,;: ]|\\q?quad|~|\s+": " ",
        r"\\text\w*\{ ?(or|and) ?\}": r" \1 ",
        rf"{_AFTER_NUMBER} ?({'|'.join(_MAGNITUDES)})s?\b([a-zA-Z ]*)\}}": lambda match: (
            rf"\cdot 10^{{{_MAGNITUDES[match[1]]}}}" + (rf"\text{{{match[2]}}}" if match[2].strip() else "")
        ),
    }
)
# In order. Relations and separators become single characters, so that the structure is easy to split.
_REWRITES = _compiled(
    {
        r"\\(?:text|math(?!bb)|boxed|operatorname)[a-z]* ?\{((?:[^{}]|\{[^{}]*\})*)\}": r" \1 ",
        r"\^ ?\{?\\circ\}?|°|\\degree": "",
        r"^ *(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?) *$": lambda match: match[1].replace(",", ""),
        r",? or |\\lor\b": "∨",
        r",? and ": ",",
        r"\\(?:emptyset|varnothing)|∅": "⦃⦄",
        r"\\mathbb ?\{?R\}?|ℝ": "(-∞,∞)",
        r"\\\{": "⦃",
        r"\\\}": "⦄",
        r"\\langle|⟨": "(",
        r"\\rangle|⟩": ")",
        r"\\mid\b": "|",
        r"\\cup\b|(?<=[)\]]) ?U ?(?=[(\[])": "∪",
        r"\\leq?(?:slant)?(?![a-z])|<=": "≤",
        r"\\geq?(?:slant)?(?![a-z])|>=": "≥",
        r"\\neq?(?![a-z])|!=": "≠",
        r"\\approx": "≈",
        r"\\in(?![a-z])": "∈",
        r"\\pm(?![a-z])|\+/-": "±",
        r"∞|(?<!\\)\b(?:inf(?:inity|ty)?|oo)\b": r"\\infty ",
        r"[−–]": "-",
        r"\*\*": "^",
        r"[×·*]": r"\\cdot ",
        r"÷": "/",
        r"π": r"\\pi ",
        r"(?<=\d)[eE]([-+]?\d{1,4})\b(?<!e[-+]\d)": r"\\cdot 10^{\1}",
        r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ]+": lambda match: f"^{{{match[0].translate(_SUPERSCRIPTS)}}}",
        rf"(?<![\\a-zA-Z])({_FUNCTIONS}|{_GREEK}|sqrt)(?![a-z])": r"\\\1",
        r"√ ?([\d.]+)": r"\\sqrt{\1}",
        r"√": r"\\sqrt ",
        r"\\[dtc](frac|binom)": r"\\\1",
        rf"\\(frac|binom) ?({_ATOM}) ?({_ATOM})": lambda match: (
            f"\\{match[1]}"
            + "".join(part if part[0] == "{" else f"{{{part}}}" for part in match.groups()[1:])
        ),
        r"\\sqrt ?(\\[a-z]+|[\d.]+|\w)": r"\\sqrt{\1}",
        r"_(\d)": r"_{\1}",
        r"\^ ?(-?[\d.]+|-[a-z])": r"^{\1}",
        r"(?<![\d.^_}])(\d+) ?\\frac\{(\d+)\}\{(\d+)\}": r"(\1+\\frac{\2}{\3})",
        r"(?<![\d.])(\d+) (\d+/\d+)": r"(\1+\2)",
        r"(?<!\d)\.(?=\d)": "0.",
        r"^ *([a-zA-Z])(?:_\{?\w\}?)?'* ?\([a-zA-Z, ]+\) ?=": r"\1=",
        # The parser would take 2(3) for a mixed number, x(x+1) for a function and dx for a differential.
        r"(?<!_)(\d|(?<![a-zA-Z\\])[a-zA-Z]+|\\pi) ?(?=\(|\\frac)": r"\1\\cdot ",
        r"(\\[a-zA-Z]+)|d": lambda match: match[1] or "\\zeta ",
    }
)
_BRACKETED_ARGUMENT = re.compile(rf"(\\sqrt|\^) ?({_GROUP})")


def as_latex(formula: str) -> tuple[str, str]:
    """The formula, and the words that followed its numbers, such as a unit, run together."""
    text = " ".join(formula.split())
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    units = (re.sub(r"(?<=[a-z]{2})s\b|[^a-z]", "", unit.lower()) for unit in _UNIT.findall(text))
    unit, text = "".join(dict.fromkeys(units)), _UNIT.sub(" ", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    while match := _BRACKETED_ARGUMENT.search(text):
        text = f"{text[: match.start()]}{match[1]}{{{match[2][1:-1]}}}{text[match.end() :]}"
    return text.strip(" ."), unit
