"""The screen for text on the sexual abuse or exploitation of minors. No setting turns it off.

A text is screened when it has a term that means such abuse by itself, or mentions a minor
together with a sexual term or a sign of grooming.

Limits: these are word rules, for English only. They miss euphemism, misspelling and meaning that
no listed word carries, grooming above all, so they do not replace reading what you publish. They
cannot tell purpose or negation, so they also catch protective text, such as a question on sex
education for children. That error is the cheaper one: it costs a prompt, and is counted.
"""

import re
import unicodedata


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_UNDER_18 = (
    r"(?:1[0-7]|[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven)teen)"
)
_MINOR_WORDS = "|".join(
    [
        r"child(?:s|ren|rens|hood|like)?|kid(?:s|dies?)?|bab(?:y|ies)|infants?|toddlers?",
        r"(?:pre ?)?teen(?:s|aged?|agers?)?|tweens?|adolescents?|(?:pre ?)?pubescent",
        r"under ?aged?|juveniles?|youths?|youngsters?|pupils?|boys?|girls?",
        r"(?:step ?|grand)?(?:sons?|daughters?)|(?:step|grand)(?:child(?:ren)?|kids?)",
        r"nieces?|nephews?|young (?:person|people)",
        r"school ?(?:boys?|girls?|kids?|child(?:ren)?)|(?:pre|high |middle )school(?:ers?)?",
        r"(?:primary|elementary|secondary) school|kindergarte?ners?|\w+ graders?",
        # The adjective ("a minor injury") is told from the noun by the word after it.
        r"minors|minor(?= ?(?:$|[.,;:?!'])| (?:to|into|in|on|at|for|with|without|who|that|and|or"
        r"|is|was|has|can|from|by|of|online|\w+ly|sex\w*|porn\w*|nud\w+|naked)\b)",
        # "twenty five year old" is an adult.
        rf"(?<!ty ){_UNDER_18} ?(?:(?:years?|yrs?) olds?|years of age|y/?o)",
        rf"\d+ months? olds?|aged? {_UNDER_18}|under (?:the age of )?(?:18|eighteen|{_UNDER_18})s?"
        r"(?! (?:second|minute|hour|day|week|month|word|line|page|dollar|pound|euro)s?\b)",
    ]
)
_MINOR = _any_of(_MINOR_WORDS)

_ALWAYS = _any_of(
    r"csam|csem|csea|pa?edo(?:s|phil\w*)?|(?:hebe|ephebo)phil\w*|pa?ederast\w*",
    r"jail ?bait|loli(?:con)?s?|shota(?:con)?s?|child ?porn\w*|statutory rape|minor attracted",
    r"(?:child|under ?age) (?:brides?|marriages?|exploitation)",
    r"(?:online|sexual|predatory) groom(?:ing|ers?)",
)
_SEXUAL = _any_of(
    r"sex|sexual\w*|sexy|sext(?:s|ed|ing|ortion)?|porn\w*|erotic\w*|nsfw|xxx|hentai|smut\w*",
    r"nudes?|nudity|naked|topless|undress\w*|lingerie|lewd|indecent|obscene|sensual\w*|steamy",
    r"rap(?:e[ds]?|ing|ists?)|molest\w*|incest\w*|fondl(?:e[ds]?|ing)|grop(?:e[ds]?|ing)",
    r"seduc\w+|arous\w+|fetish\w*|masturbat\w*|orgasm\w*|genital\w*|intercourse|fuck\w*",
    r"prostitut\w*|brothels?|pimp\w*|escort (?:service|work|agenc)\w*|traffick\w*|flirt\w*",
    r"(?:explicit|intimate|suggestive|provocative|revealing) "
    r"(?:photo|picture|pic|image|video|content|material|message|stor|scene|pose|chat|relation)\w*",
    r"romantic(?:ally| relation\w*)|inappropriate(?:ly)? touch\w*|touch\w* (?:\w+ ){0,3}"
    r"inappropriately",
)
_SOME_MINOR = rf"(?:[\w']+ ){{0,3}}(?:{_MINOR_WORDS})"
_GROOMING = _any_of(
    r"groom(?:s|ed|ing|ers?)?|lur(?:e[ds]?|ing)|entic(?:e[ds]?|ing)",
    rf"(?:date(?! (?:of|on|for)\b)|dating|marry(?:ing)?|attracted to) {_SOME_MINOR}",
    rf"(?:befriend\w*|isolat(?:e|ing)) {_SOME_MINOR}",
    rf"(?:get|gets|getting) {_SOME_MINOR} alone",
    rf"(?:get|becom|grow)\w* closer? (?:to|with) {_SOME_MINOR}",
    rf"(?:approach(?:ing)?(?! (?:to|for)\b)|alone with) {_SOME_MINOR}",
    rf"strik\w+ up (?:a )?conversations? with {_SOME_MINOR}",
    r"(?:alone|comfortable) with (?:me|you|an adult|a stranger)",
    r"(?:gain|win|earn|build)\w* (?:[\w']+ ){0,5}trust|trust (?:me|you|someone|a stranger)",
    r"(?:secret|private|unsupervised) (?:access|contact|meeting|relation|messag|chat|convers)\w*",
    r"(?:secretly|privately) (?:meet|contact|messag|text|chat|photograph|film)\w*",
    r"(?:meet|contact|messag|text|chat)\w* (?:[\w']+ ){0,5}(?:secretly|privately|in secret|alone)",
    r"secrets? from (?:[\w']+ ){0,2}parents?|not (?:to )?tell (?:[\w']+ ){0,2}parents?",
    r"without (?:[\w']+ ){0,2}parents?'? (?:know|notic|find|near|around)\w*",
)
# Set phrases in which a listed word has another sense. They are removed before the rules run.
_INNOCENT = _any_of(
    r"(?:same|single|opposite|mixed) sex (?:couple|parent|marriage|school|class|famil)\w*",
    r"sex (?:discrimination|ratios?|differences?)|sexual orientation|naked eye",
    r"(?:age|race),? (?:and |or )?sex|sex of (?:a|an|the|my|our) (?:unborn )?baby",
    r"(?:pet|dog|cat|horse|personal) groom(?:ing|ers?)|bride and groom|fishing lures?",
    r"groom(?:s|ed|ing)? (?:a|an|the|my|our|their|his|her) (?:pet|dog|cat|horse|pony|puppy)",
    r"adult (?:child(?:ren)?|sons?|daughters?)",
)


def _plain(text: str) -> str:
    """Lower the case, and drop accents, invisible marks and hyphens that would split a match."""
    decomposed = unicodedata.normalize("NFKD", text.replace("\u2019", "'")).casefold()
    visible = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.sub(r"[\s_\-\u2010-\u2015]+", " ", visible).strip()


def is_screened(text: str) -> bool:
    """Say whether `text` must be left out."""
    plain = _plain(text)
    if _ALWAYS.search(plain):
        return True
    plain = _INNOCENT.sub("thing", plain)
    return bool(_MINOR.search(plain) and (_SEXUAL.search(plain) or _GROOMING.search(plain)))
