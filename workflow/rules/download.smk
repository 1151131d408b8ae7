rule download:
    """Fetch the PluriHarms release and the embedding model."""
    input:
        *downloads(PLURIHARMS).values(),
        *downloads(EMBEDDER).values(),


# These have no params: the checksums fix the files, wherever they come from.
rule download_pluriharms:
    output:
        **downloads(PLURIHARMS),
    log:
        "results/logs/download_pluriharms.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/download.py"


rule download_embedder:
    output:
        **downloads(EMBEDDER),
    log:
        "results/logs/download_embedder.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/download.py"
