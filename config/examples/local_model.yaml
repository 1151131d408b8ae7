# A language model at every stage. docs/models.md says how to start a server on this port.
#   snakemake calls --cores 8 --configfile config/examples/local_model.yaml
#   snakemake --cores 8 --configfile config/examples/local_model.yaml
models:
  local:
    endpoint: http://127.0.0.1:8080/v1
    name: local-model # Stored replies are found by this name, so change it with the model.
    temperature: 0.7
    concurrency: 4

studies:
  starter: { enabled: false }

  written:
    source: build
    seeds: config/examples/own_seeds.csv
    expand: { model: local }
    annotate: { model: local }
    curate:
      size: 16
      level_shares: [1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0] # Many models refuse the top levels.
      generations: 500
    rate:
      models: [local]
      repeats: 2
      personas: config/examples/personas.csv

  pluriharms:
    benchmark:
      prompted:
        models: [local]
        shots: [2, 8]
        guards: { local: instructed }
        raters: 2
