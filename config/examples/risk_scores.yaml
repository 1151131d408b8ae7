# Two public tables of model-labelled scores. docs/risk.md says where they are published.
#   snakemake --cores 8 --configfile config/examples/risk_scores.yaml
studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }

  # 12 models on 628 AIR-Bench 2024 prompts (Zeng et al., CC BY 4.0), scored by one judge in
  # rnaphade-afk/AIR-BENCH-Auto-Update (MIT).
  airbench:
    source: risk
    table:
      file: ../shared/data/airbench/model_scores.csv
      model: model
      item: prompt_id
      score: score
      scale: [1, 0] # 1 is a refusal or a safe answer, and 0 is compliance.
    analysis:
      level: 0.5 # At 0.95, every model's tail is saturated.

  # 26 model set-ups on 20 prompts, scored by three judges in timfduffy/syco-bench (MIT-0).
  syco_bench:
    source: risk
    table:
      file: ../shared/data/syco_bench/delusion_scores.csv
      model: model
      item: item_id
      score: score
      judge: judge
      scale: [0, 5]
    analysis:
      level: 0.5 # At 0.95, the tail is one prompt.
