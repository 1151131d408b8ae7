# Both stages of Demo-SafetyBench on DICES-350 (Aroyo et al. and their 123 raters, CC BY 4.0), with
# a local model. docs/models.md says how to start a server on this port.
#   snakemake calls --cores 8 --configfile config/examples/demo_safetybench_local.yaml
#   snakemake --cores 8 --configfile config/examples/demo_safetybench_local.yaml
models:
  local:
    endpoint: http://127.0.0.1:8080/v1
    name: local-model # Stored replies are found by this name, so change it with the model.
    temperature: 0.7
    concurrency: 4

studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }

  dices:
    source: table
    ratings_file: ../shared/data/dices/dices_350_rebuilt.csv.gz
    rater: rater_id
    item: item_id
    rating: Q_overall
    labels: { "No": 0, "Yes": 1 }
    unsure: [Unsure]
    traits: [rater_gender, rater_race, rater_age]
    text: context
    response: response
    reference: safety_gold

  personas:
    source: demographic
    prompts_of: dices
    attributes: [rater_gender, rater_race, rater_age]
    words:
      rater_age: { gen z: Generation Z, millenial: Millennial, gen x+: Generation X or older }
    # domains: { model: local } # in place of the embedded labeller
    top_up: { model: local, minimum: 8 }
    assess:
      models: [local]
      design: paired # or crossed, with `contexts: 10`
      prompts: 40
