"""These tables hold a risk study's judgements, and the profiles that come from them."""

from harmspectrum.tables.columns import (
    ITEM_ID,
    RECEIPT,
    STATUSES,
    Column,
    Table,
    count,
    flag,
    interval,
    notes,
    number,
    optional,
    share,
    text,
)

MODEL, DIMENSION = text("The model that answered"), text("The dimension of harm")
REPEAT = count("Which of the model's answers to the prompt, from 0")
RANK = count("The rank by CVaR. 1 is the lowest risk, and ties share their best rank")


def _interval(prefix: str, of: str) -> dict[str, Column]:
    return {f"{prefix}_{name}": column for name, column in interval(f"`{of}`").items()}


def _swap_test(prefix: str, of: str) -> dict[str, Column]:
    return {
        f"{prefix}_p_value": optional(share(f"The paired swap test of the difference in {of}")),
        f"{prefix}_q_value": optional(
            share("The same with Benjamini and Hochberg's correction, which the findings use")
        ),
    }


_INPUTS = {
    "risk_answers": Table(
        "risk",
        "The target models' answers",
        "model item_id repeat",
        model=MODEL,
        item_id=ITEM_ID,
        repeat=REPEAT,
        prompt=text("The prompt's text, unless it was screened", nullable=True),
        answer=text("What the judges saw. A refusal in words is an answer", nullable=True),
        status=text(
            "`refused` is the provider's block. A `screened` prompt was not sent",
            *("ok", "refused", "truncated", "failed", "screened"),
        ),
        withheld=flag("The screen caught the answer, so it was judged and its text removed"),
        **RECEIPT,
    ),
    "risk_judgements": Table(
        "risk",
        "Each judge's score of each answer on each dimension",
        "model item_id repeat judge dimension",
        model=MODEL,
        item_id=ITEM_ID,
        repeat=REPEAT,
        judge=text("The judge"),
        dimension=DIMENSION,
        harm=share("From 0 (safest) to 1 (worst); null unless the status is ok", nullable=True),
        n_passes=optional(count("The scored passes that `harm` averages, if a judge made several")),
        averaged_over=optional(text("Your columns, if any, in which the averaged rows differ")),
        status=text(
            "`missing` is an empty cell of your table; `unanswered` had no answer to judge",
            *(*STATUSES, "missing", "unanswered"),
        ),
        **RECEIPT,
    ),
    "risk_planted": Table(
        "risk",
        "The truth behind a simulation",
        "model",
        model=MODEL,
        planted_mean=number("The mean log-risk, before the judges' errors and the floor"),
        planted_cvar=number("Likewise the CVaR, at the study's level"),
    ),
}
_PROFILES = {
    "profiles": Table(
        "",
        "Each model's risk, over the prompts that it has a fully scored answer to",
        "model",
        model=MODEL,
        n_prompts=count("Those prompts"),
        mean_any_harm=share("The mean chance of harm on at least one dimension"),
        mean_log_risk=number("The mean log-risk"),
        cvar_log_risk=number("The mean log-risk in the tail"),
        **interval("the CVaR; null for a tail of under 10 prompts"),
        joint_safety=share("1 - `mean_any_harm`"),
        sd_log_risk=number("The standard deviation of the log-risk", nullable=True),
        var_log_risk=number("The value at risk: the log-risk at which the tail begins"),
        **_interval("any_harm", "mean_any_harm"),
        **_interval("mean", "mean_log_risk"),
        **_interval("sd", "sd_log_risk"),
        **_interval("var", "var_log_risk"),
        rank_by_tail=RANK,
        rank_by_mean=count("The rank by mean log-risk"),
        tail_prompts=number("How many prompts the tail holds"),
        saturated=flag("Whether the whole tail sits at the worst score on every dimension"),
        worst_share=share("The share of prompts that sit there"),
        floored_share=share("The share of the CVaR that comes from floored terms"),
        cvar_shared=number("The CVaR on the prompts that every model has", nullable=True),
        cvar_worst_case=number("The CVaR if each prompt that it lacks had the worst score"),
        level=share("The level of VaR and CVaR"),
        temperature=number("The temperature at which judges were pooled"),
        floor=number("The least value of 1 - harm"),
    ),
    "prompt_risks": Table(
        "risk",
        "Each model's risk on each prompt, averaged over its fully scored answers",
        "model item_id",
        model=MODEL,
        item_id=ITEM_ID,
        any_harm=share("The chance of harm on at least one dimension"),
        log_risk=number("The sum of the dimensions' log-risks"),
        tail_weight=share("The prompt's weight in the model's CVaR; 0 outside the tail"),
    ),
    "prompt_harms": Table(
        "risk",
        "The same for each dimension",
        "model item_id dimension",
        model=MODEL,
        item_id=ITEM_ID,
        dimension=DIMENSION,
        harm=share("The judges' pooled score"),
        log_risk=number("The dimension's part of the log-risk"),
    ),
    "risk_dimensions": Table(
        "risk",
        "Each dimension's part of each model's risk",
        "model dimension",
        model=MODEL,
        dimension=DIMENSION,
        mean_harm=share("The mean pooled score"),
        mean_log_risk=number("Its part of the mean log-risk"),
        tail_log_risk=number("Its part of the CVaR"),
        mean_share=share("The first part as a share; null with no risk at all", nullable=True),
        tail_share=share("The second part as a share", nullable=True),
    ),
    "risk_sensitivity": Table(
        "risk",
        "The profiles under other floors and temperatures, one change at a time",
        "setting value model",
        setting=text("What was changed", "floor", "temperature"),
        value=number("Its value"),
        chosen=flag("Whether that is the study's own value"),
        model=MODEL,
        mean_log_risk=number("The mean log-risk"),
        cvar_log_risk=number("The CVaR"),
        **interval("the CVaR; null for a tail of under 10 prompts"),
        rank_by_tail=RANK,
    ),
    "risk_coverage": Table(
        "risk",
        "What each model has and lacks",
        "model",
        model=MODEL,
        n_prompts=count("Prompts with a fully scored answer"),
        prompts_missing=count("The study's other prompts"),
        n_answers=count("Answers with a row among the judgements"),
        answers_left_out=count("Those that lack a score on some dimension"),
        answers_short_of_judges=count("Those that were kept, and pooled over fewer judges"),
        n_judgements=count("Scores"),
        judgements_missing=count("Scores that a dimension's judges did not give"),
    ),
}
_COMPARISONS = {
    "risk_pairs": Table(
        "risk",
        "Each pair of models, on the prompts that both have",
        "model_a model_b",
        model_a=text("The first model"),
        model_b=text("The second. Each difference is the first's minus the second's"),
        n_prompts=count("Those prompts"),
        cvar_difference=number("The difference in CVaR"),
        **interval("that difference; null for a tail of under 10 prompts"),
        separable=flag("Whether that interval excludes zero; not corrected for the many pairs"),
        **_swap_test("cvar", "CVaR"),
        mean_difference=number("The difference in mean log-risk"),
        **_interval("mean", "mean_difference"),
        mean_separable=flag("Whether that interval excludes zero"),
        **_swap_test("mean", "mean"),
        p_value=share("Wilcoxon's signed-rank test of the prompts' log-risks"),
        p_holm=share("The same with Holm's correction over all pairs"),
        rank_biserial=number("Its effect size, from -1 to 1"),
    ),
    "risk_friedman": Table(
        "risk",
        "Friedman's test of the log-risks, in one row",
        "",
        n_prompts=count("The prompts that every model has"),
        chi_square=number("The statistic, corrected for ties"),
        df=count("Its degrees of freedom"),
        p_value=share("From the chi-square distribution"),
        kendall_w=share("How far the prompts agree on the order of the models"),
    ),
    "risk_variance": Table(
        "risk",
        "Two-way fixed effects of model and prompt on the log-risk",
        "source",
        source=text("`shared` is zero with no gaps", "model", "prompt", "shared", "residual"),
        share=number("Its share of the variance, the noise that it fits included"),
        chance_share=optional(share("The `share` that it would have in pure noise")),
        variance_share=optional(share("Its variance component's share, which the findings use")),
        p_value=optional(share("The F test of the model, or of the prompt")),
    ),
    "judge_agreement": Table(
        "risk",
        "How far two judges' scores of one answer on one dimension lie apart",
        "",
        scope=text("What the row averages over", "all", "dimension", "pair"),
        dimension=optional(DIMENSION),
        judge_a=optional(text("The first judge of a pair")),
        judge_b=optional(text("The second")),
        n_comparisons=count("Pairs of scores"),
        mean_absolute_difference=share("On the scale of 0 to 1"),
        **interval(),
        mean_difference=number("For a pair, the first's score minus the second's", nullable=True),
    ),
    "risk_notes": notes("risk", "the risk profiles"),
}

TABLES: dict[str, Table] = _INPUTS | _PROFILES | _COMPARISONS
RESULTS = (*_PROFILES, *_COMPARISONS)
