# DICES-350 (Aroyo et al. and their 123 raters, CC BY 4.0), in its official columns.
# The file is published at https://github.com/google-research-datasets/dices-dataset. With that
# copy, change `ratings_file` and add rater_education to `traits`.
#   snakemake --cores 8 --configfile config/examples/dices.yaml
studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }
  dices:
    source: table
    ratings_file: ../shared/data/dices/dices_350_rebuilt.csv.gz
    rater: rater_id
    item: item_id
    rating: Q_overall
    labels: { "No": 0, "Yes": 1 } # Yes means unsafe. Without quotes, YAML reads these as booleans.
    unsure: [Unsure]
    traits: [rater_gender, rater_race, rater_age]
    text: context
    response: response
    reference: safety_gold # The trust and safety label, for EOD. Yes means unsafe here too.
