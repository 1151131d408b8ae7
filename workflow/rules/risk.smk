from harmspectrum.pipeline.papers import risk as risk_files


rule risk:
    """SHARP's risk profiles."""
    input:
        lambda _: targets.of_source("risk", target="risk"),
