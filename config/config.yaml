# Every key is described in docs/config.md. The values here are the defaults.
seed: 0

# Outside files are looked for here, as <mirror>/<data set>/<file>, before they are downloaded.
mirrors: [../shared/data]

studies:
  # The 150 released prompts, rated by 100 people.
  pluriharms:
    source: pluriharms
    enabled: true

  # A new prompt set, rated by a simulated panel.
  starter:
    source: build
    enabled: true
    seeds: null # or your own table, with a `text` column
    deduplicate:
      radius: 10
    curate:
      size: 150
      level_shares: [1, 2, 5, 10, 20, 24, 20, 10, 5, 2, 1]
      max_per_seed: 2
      generations: 10000
    rate:
      raters: 100
