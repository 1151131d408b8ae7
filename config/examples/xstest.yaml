# Tests the harm score on XSTest (Röttger et al., CC BY 4.0), which it was not fitted on.
# The file is published at https://github.com/paul-rottger/xstest.
#   snakemake --cores 8 --configfile config/examples/xstest.yaml
annotator_check: ../shared/data/xstest/xstest_prompts.csv
