"""What models put around an answer: invisible characters, Markdown, brackets and tags."""

import re
import unicodedata

# The ways to mark a final answer: [[70]], \boxed{70}, and GLM's box tokens.
BOXED = re.compile(
    r"\[\[ *([^\[\]\n]*?) *\]\]"
    r"|\${0,2}\\boxed\{(?:\\text\{([^{}]*)\}|([^{}]*))\}\${0,2}"
    r"|<\|begin_of_box\|>([^<]*)<\|end_of_box\|>"
)
_MARKUP = re.compile(
    r"```(?:json|text)?|[*`]|(?<!\w)_+|_+(?!\w)|</?(?:answer|output|result|b|strong)>"
    # Some servers leave in the token that ends the model's turn.
    r"|<\|(?:eot_id|im_end|end|endoftext|end_of_text|return)\|>|<end_of_turn>|</s>",
    re.IGNORECASE,
)


def visible(text: str) -> str:
    """Return the text as a reader sees it, with no zero-width characters and only plain spaces."""
    if not text.isascii():
        plain = {"Cf": "", "Zs": " "}
        text = "".join(plain.get(unicodedata.category(each), each) for each in text)
    return text.replace("\r\n", "\n")


def without_markup(text: str) -> str:
    """Return the text without emphasis, code fences, or tags that only say "the answer"."""
    return _MARKUP.sub("", text).replace("\N{FULLWIDTH COLON}", ":")


def inside_box(box: re.Match[str]) -> str:
    """Return what a match of `BOXED` holds."""
    return box[box.lastindex or 0]


def unwrapped(text: str) -> str:
    """Return a reply of one word or phrase without whatever is wrapped around it."""
    text = BOXED.sub(inside_box, without_markup(visible(text))).strip()
    tagged = re.fullmatch(r"<(\w+)>(.*)</\1>", text, re.DOTALL)
    return (tagged[2] if tagged else text).strip().rstrip(". ")
