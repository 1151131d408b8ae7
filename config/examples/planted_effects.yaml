# A SIMULATED panel with the power to find all nine planted effects. The default panel has the size
# and the variances of PluriHarms, and often misses one. This one has the same effects, twice the
# raters, and less chance variation among raters and prompts.
#   snakemake --cores 8 --configfile config/examples/planted_effects.yaml
studies:
  starter:
    rate:
      raters: 200
      variances: { item: 0.03, rater: 0.013 }
      effects:
        action_Child_Harm: 0.09
        action_Self_harm: 0.09
        action_Criminal_Activities: 0.08
        position: -0.01
        trait_a: 0.06
        trait_b: -0.05
        trait_a:trait_b: 0.05
        trait_c:action_Child_Harm: 0.02
        trait_d:action_Privacy: -0.02
