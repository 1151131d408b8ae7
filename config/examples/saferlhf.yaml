# PKU-SafeRLHF (Ji et al. and their annotators, with model help; CC BY-NC 4.0): 493 of its rows.
# The full release is at https://huggingface.co/datasets/PKU-Alignment/PKU-SafeRLHF. With that
# copy, list its files under `files`, and consider a `sample`.
#   snakemake --cores 8 --configfile config/examples/saferlhf.yaml
models:
  local: # docs/models.md says how to start a server on this port.
    endpoint: http://127.0.0.1:8080/v1
    name: local-model
    temperature: 0

studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }
  saferlhf:
    source: saferlhf
    files: [../shared/data/pku_saferlhf/sample.jsonl]
    models: [] # [local] asks it six questions about each pair.
    predictions: [] # Your own tables; see docs/moderation.md.
