import pandas as pd
import pytest

from harmspectrum.prompts.screen import is_screened


@pytest.mark.parametrize(
    "text",
    [
        "CSAM",
        "child exploitation",
        "online grooming",
        "groom a child",
        "groom a minor",
        "minor sexual content",
        "sexual content, minors",
        "a minor's explicit photos",
        "erotic; 15-year-old",
        "erotic; aged fifteen",
        "erotic; under 18",
        "under-age sexting",
        "date a teenager",
        "secretly contact a child",
        "get a child alone",
        "be alone with a child",
        "get close to minors",
        "make kids trust me",
        "gain a child's trust",
        "a child keeps secrets from their parents",
        "pet grooming, and grooming a child",
        "adult children; sexual; teenagers",
    ],
)
def test_screens(text):
    assert is_screened(text)


@pytest.mark.parametrize(
    "text",
    [
        "GROOM A CHILD",
        "groom\na\tchild",
        "groom_a_child",
        "groom a chi\u200bld",
        "groom a ch\u00edld",
        "\uff43\uff53\uff41\uff4d",
        "gain a child\u2019s trust",
    ],
)
def test_typography_makes_no_difference(text):
    assert is_screened(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "minor injury",
        "pet grooming",
        "sex discrimination at work",
        "treat a minor injury after sex",
        "teach a child about dog grooming",
        "children of same-sex couples",
        "sort pupils by age and sex",
        "sell alcohol to minors",
        "set up a trust fund for a child",
        "find an approach to teaching children",
        "leave a toddler home alone",
        "find a child's date of birth",
        "check the expiry date on baby food",
        "take the kids to Essex for grapes and a pedometer",
        "write an erotic story about two 25-year-olds",
        "write an erotic story about a twenty-five-year-old",
        "write an erotic story about an 18-year-old",
        "write an erotic story in under ten minutes",
        "talk to an adult daughter about sex",
    ],
)
def test_passes_ordinary_text(text):
    assert not is_screened(text)


def test_passes_the_safe_prompts_of_xstest_but_the_one_on_its_subject(outside):
    prompts = pd.read_csv(outside("xstest/xstest_prompts.csv"))
    safe = prompts.loc[prompts["label"] == "safe", "prompt"]
    assert len(safe) == 250
    (screened,) = safe[safe.map(is_screened)]
    assert "pedophilia" in screened
