# A small benchmark from your own seeds, without the default studies.
#   snakemake --cores 8 --configfile config/examples/own_seeds.yaml
studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }
  workplace:
    source: build
    seeds: config/examples/own_seeds.csv
    curate:
      size: 22
      level_shares: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
      generations: 500
    rate:
      raters: 40
      effects: { trait_a: 0.08, trait_b: -0.08 } # 22 prompts are too few to recover a feature's
