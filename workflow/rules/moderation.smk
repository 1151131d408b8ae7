from harmspectrum.pipeline.papers import moderation as moderation_files


rule moderate:
    """The PKU-SafeRLHF evaluation."""
    input:
        lambda _: targets.of_source("saferlhf", target="moderate"),
