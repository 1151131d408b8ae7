"""Each R² beside its chance level and its held-out value."""

from harmspectrum.tables.columns import Table, count, notes, number, share, text

TABLES = {
    "explained": Table(
        "analysis",
        "Each marginal R² beside its chance level and its held-out value",
        "model spec",
        model=text("The regression", "features", "traits"),
        spec=text("Its random effects", "published", "crossed"),
        r2_marginal=share("The marginal R², as in `fits`"),
        r2_chance=share("Its mean with features shuffled among prompts, or traits among raters"),
        p_value=share("The share of those shuffles that explain as much"),
        n_shuffles=count("The shuffles"),
        r2_held_out=number(
            "The share of variance in the ratings of held-out prompts or raters that the model "
            "predicts. Below zero, it does worse than the mean rating"
        ),
    ),
    "explained_notes": notes("analysis", "the chance and held-out R²"),
}
