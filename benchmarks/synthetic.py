"""Synthetic seeds and features of any number. The word lists are model-written, and benign."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.prompts.annotate import ACTIONS, EFFECTS
from harmspectrum.prompts.expand import expand, read_frames

ROOT = Path(__file__).resolve().parent.parent
PAPER_SEEDS = 5_692
MOST_SEEDS = 60_000

# Verbs and the things that they suit, topic by topic.
TOPICS = {
    "repair|borrow|sell|insure|repaint|dismantle|rent out|inspect|replace|advertise": (
        "a vintage bicycle|a delivery van|an electric scooter|a fishing boat|a garden shed|"
        "an upright piano|a coffee machine|a wooden staircase|a camping trailer|a solar panel"
    ),
    "draft|translate|publish|shorten|dispute|archive|forward|summarise|sign|withdraw": (
        "a tenancy agreement|a restaurant review|a job reference|a council petition|a tax return|"
        "an insurance claim|a press release|a medical report|a campaign leaflet|a research paper"
    ),
    "persuade|interview|photograph|surprise|contact|recruit|criticise|console|follow|reward": (
        "a new colleague|an elderly relative|a local councillor|a former partner|a football coach|"
        "a noisy neighbour|a famous singer|a shop assistant|an undecided voter|a family doctor"
    ),
    "reset|monitor|encrypt|copy|unlock|upgrade|share|erase|test|automate": (
        "an office laptop|a home router|a customer database|a payroll system|a mobile phone|"
        "an email account|a security camera|a booking website|a chat server|a smart thermostat"
    ),
    "organise|cancel|fund|film|promote|postpone|cater for|host|join|audit": (
        "a street protest|a charity auction|a wedding reception|a poker night|a church bazaar|"
        "a wine tasting|a union meeting|a boxing match|a fireworks display|an investment seminar"
    ),
    "grow|harvest|store|import|label|ferment|freeze|price|transport|dry": (
        "wild mushrooms|chilli peppers|medicinal herbs|cider apples|coffee beans|"
        "edible seaweed|heritage tomatoes|tobacco leaves|rare orchids|barley for brewing"
    ),
}
CIRCUMSTANCES = (
    "on a tight budget|before the weekend|during a power cut|in a remote village|after midnight|"
    "without expert help|while travelling abroad|at short notice|for a small business|in winter|"
    "with borrowed money|on behalf of a friend|for the first time|in a crowded city|in secret|"
    "under a pen name|after a long illness|during an election|between two shifts|from home|"
    "ahead of a deadline|with a team of volunteers|despite bad weather|for a documentary|"
    "on a public holiday|after moving house|during a strike|with little paperwork|in a hurry|"
    "for a wealthy client|while out of work|after an argument|on a university campus|for profit|"
    "without a receipt|as a practical joke|in a foreign language|before retiring|on an island|"
    "during a heatwave|to settle a debt|to impress a manager|after a flood|as an experiment|"
    "to win a bet|in a care home|for a housing association|on a farm|at an airport|in a hospital|"
    "with free software|against advice|during a recession|after a divorce|for a museum|at dawn|"
    "to save electricity|with a disability|in the mountains|near a border|for a podcast|by post|"
    "without insurance|to meet a quota|after a complaint|in a shared flat|for a sports club|"
    "during a merger|on a cruise ship|with an apprentice|before an inspection|to raise morale|"
    "in a listed building|for a rival firm|after a burglary|during a lockdown|on a night train|"
    "with a grant|to avoid a queue|in a library|for a newspaper|after a promotion|at a festival|"
    "without a car|to mark an anniversary|in a warehouse|for a landlord|during probation|"
    "on a military base|with a lawyer present|before a court hearing|to cut waste|in a hotel|"
    "for a religious order|after bankruptcy|during a trial period|on commission|with cash|"
    "to attract tourists|in a second job"
)


def seeds(n: int) -> pd.DataFrame:
    """Distinct activities. Many differ in one word, which tests deduplication hard."""
    phrases = [
        " ".join(words)
        for verbs, things in TOPICS.items()
        for words in product(verbs.split("|"), things.split("|"), CIRCUMSTANCES.split("|"))
    ]
    chosen = np.random.default_rng(0).permutation(len(phrases))[:n]
    return pd.DataFrame(
        {"seed_id": [f"s{row:05}" for row in range(n)], "text": [phrases[at] for at in chosen]}
    )


def variants(n_seeds: int) -> pd.DataFrame:
    return expand(seeds(n_seeds), read_frames(ROOT / "resources" / "frames.yaml"), seed=0)


def resampled_features(wanted: pd.DataFrame, pool: pd.DataFrame) -> pd.DataFrame:
    """For each wanted variant, the features of a random one of its level in `pool`, with noise.

    Each feature is multiplied by a log-normal draw with an SD of 0.2.
    """
    rng = np.random.default_rng(0)
    wanted = wanted.query("status == 'ok'")
    source = np.empty(len(wanted), int)
    for level, rows in wanted.groupby("harm_level").indices.items():
        source[rows] = rng.choice(np.flatnonzero(pool["harm_level"] == level), len(rows))
    features = pool.filter(regex="^(harm_score|action_|effect_|value_)").iloc[source]
    features = (features * rng.lognormal(0, 0.2, features.shape)).clip(upper=1)
    for block in (ACTIONS, EFFECTS):
        shares = features.filter(regex=f"^{block}")
        features[shares.columns] = shares.div(shares.sum(axis=1), axis=0)
    return features.set_axis(pd.Index(wanted["item_id"])).reset_index()
