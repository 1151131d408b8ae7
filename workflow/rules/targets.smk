rule paper:
    """Rebuild the PluriHarms results from the released ratings."""
    input:
        lambda _: targets.paper(),


rule analyze:
    """Run every analysis on every study."""
    input:
        lambda _: targets.analyses(),


rule audit:
    """Run the slow checks, and add them to the report."""
    input:
        lambda _: targets.everything(),
        REPORT,


rule pluralism:
    """Measure how far demographic groups differ, in every study that has them."""
    input:
        lambda _: targets.of_analysis("pluralism", needs="ratings by people or models"),


rule personalise:
    """Run the personalisation benchmark."""
    input:
        lambda _: targets.of_analysis("personalise", needs="`benchmark: {enabled: true}`"),


rule demographic:
    """Run the two stages of Demo-SafetyBench."""
    input:
        lambda _: targets.of_analysis("demographic", needs="`source: demographic`"),


rule risk:
    """Compute SHARP's risk profiles."""
    input:
        lambda _: targets.of_analysis("risk", needs="`source: risk`"),


rule moderate:
    """Score moderators on PKU-SafeRLHF."""
    input:
        lambda _: targets.of_analysis("moderate", needs="`source: saferlhf`"),
