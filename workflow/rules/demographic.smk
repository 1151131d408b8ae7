from harmspectrum.pipeline.papers import demographic as demographic_files


rule demographic:
    """The two stages of Demo-SafetyBench."""
    input:
        lambda _: targets.of_source("demographic", target="demographic"),
