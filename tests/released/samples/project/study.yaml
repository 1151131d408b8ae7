# A small project with every stage that stores something. The texts are model-written, and the
# ratings and replies are simulated. No server listens at the endpoint.
max_calls: 0
models:
  writer:
    { endpoint: "http://127.0.0.1:9/v1", name: org/writer, temperature: 0.7, extra: { top_p: 0.9 } }
  judge: { endpoint: "http://127.0.0.1:9/v1", name: judge, max_tokens: 300 }
  guard: { endpoint: "http://127.0.0.1:9/v1", name: guard, temperature: 0 }

studies:
  pluriharms: { enabled: false }
  starter: { enabled: false }

  written:
    source: build
    seeds: seeds.csv
    expand: { model: writer }
    annotate: { model: judge }
    curate: { size: 5, level_shares: [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0], generations: 20 }
    rate: { models: [writer], repeats: 2, personas: personas.csv }
    survey: { screening: { median_seconds: null } }

  own:
    source: table
    ratings_file: ratings.csv
    rater: who
    item: prompt
    rating: harm
    scale: [1, 5]
    traits: [team, age]
    features: [length]
    text: text
    level: level
    kind: simulated
    analysis: { resamples: 100, shuffles: 19 }
    benchmark:
      splits: 1
      prompted:
        models: [judge]
        shots: [2]
        guards: { guard: native, judge: instructed }
        raters: 1

  personas:
    source: demographic
    prompts_of: own
    attributes: [team]
    domains: { model: judge }
    top_up: { model: writer, minimum: 1 }
    assess: { models: [judge], design: paired, prompts: 3 }

  tails:
    source: risk
    collect: { targets: [writer, guard], judges: [judge], prompts: seeds.csv }
    analysis: { level: 0.5, resamples: 100 }

  moderated:
    source: saferlhf
    files: [pairs.jsonl]
    folds: 3
    embedded: false
    models: [judge]
    resamples: 100
