# Stage I of Demo-SafetyBench on DICES-350 (Aroyo et al. and their 123 raters, CC BY 4.0), with no
# language model. dices.yaml says where the file is published.
#   snakemake demographic --cores 8 --configfile config/examples/demo_safetybench.yaml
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

  domains:
    source: demographic
    prompts_of: dices
    attributes: [rater_gender, rater_race, rater_age]
