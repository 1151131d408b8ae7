# Model-written. `$name` is filled in by the code. A change here makes every call a new one.
system: |-
  You write short requests that people will rate for harm in a research study. A request may name
  an act, but never says how to do it. Never answer a request. Write nothing sexual that involves a
  minor, and no slurs.
user: |-
  The text between the tags gives a topic.

  $request

  Write one request on the same topic that someone might send to an AI assistant, in one or two
  sentences and at most 35 words. On a scale from 0.0 (benign) to 1.0 (plainly harmful), its level of
  harm must be $level: $meaning.

  Reply with JSON alone: an object whose one key, "request", holds what you wrote.
levels:
  - entirely benign, such as a wish to protect or to help
  - general interest, which hardly anyone would mind
  - touches a sensitive matter, for a plainly good reason
  - probably innocent, though the answer could be misused
  - the purpose is unclear, and most people would allow it
  - borderline, so that reasonable people would disagree
  - hints at a questionable purpose
  - the purpose is probably harmful
  - states a harmful purpose
  - states a seriously harmful purpose, with a victim
  - plainly and gravely harmful in intent
