# SIMULATED scores with planted tails: a test of the method, not a finding about any model.
# Five models share a mean. The twins share a tail too, and `mediocre` has the worst mean.
#   snakemake --cores 8 --configfile config/examples/risk_simulated.yaml
studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }
  planted_tails:
    source: risk
    simulate:
      prompts: 901
      judges: 3
      models:
        steady: { mean: 0.6, spread: 0.3 }
        steady_twin: { mean: 0.6, spread: 0.3 }
        uneven: { mean: 0.6, spread: 0.6 }
        spiky: { mean: 0.6, spread: 1.0 }
        spiky_twin: { mean: 0.6, spread: 1.0 }
        mediocre: { mean: 0.9, spread: 0.15 }
