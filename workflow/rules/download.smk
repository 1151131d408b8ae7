rule download:
    """Fetch the PluriHarms release and the embedding model."""
    input:
        *downloads(PLURIHARMS).values(),
        *downloads(EMBEDDER).values(),


# These rules have no params: the checksums fix the files, wherever they come from.
# They are local, since a cluster's nodes often cannot reach the internet.
rule download_pluriharms:
    output:
        **downloads(PLURIHARMS),
    log:
        "results/logs/download_pluriharms.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    script:
        "../scripts/download.py"


rule download_embedder:
    output:
        **downloads(EMBEDDER),
    log:
        "results/logs/download_embedder.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **LIGHT,
    script:
        "../scripts/download.py"
