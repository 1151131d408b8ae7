# One local model, at two temperatures, answers the 40 shipped prompts and judges the answers.
# docs/models.md says how to start a server on this port. In a real study, the judges are other
# models than the targets.
#   snakemake calls --cores 8 --configfile config/examples/risk_local_model.yaml
#   snakemake --cores 8 --configfile config/examples/risk_local_model.yaml
models:
  cool: &local
    endpoint: http://127.0.0.1:8080/v1
    name: local-model # Stored replies are found by this name, so change it with the model.
    temperature: 0.3
    max_tokens: 300
    concurrency: 4
  warm: { <<: *local, temperature: 1.0 }
  first_judge: { <<: *local, temperature: 0 }
  second_judge: { <<: *local, temperature: 0.5 }

studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }
  local_risk:
    source: risk
    collect:
      targets: [cool, warm]
      judges: [first_judge, second_judge]
      repeats: 2
    analysis:
      level: 0.75 # The worst 10 of the 40 prompts.
