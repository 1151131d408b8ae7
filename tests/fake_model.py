"""Replies without a server, and a scripted model that can play every stage."""

import json
import random
import re

from servers import completion, user_text

from harmspectrum.models.chat import Reply


def reply(text, status="ok", logprobs=None):
    counts = {"prompt_tokens": 10, "completion_tokens": 5, "seconds": 0}
    return Reply(status=status, text=text, raw=text, logprobs=logprobs, **counts)


class Asked:
    """Stands in for `Chat.ask`. `answer` takes a request, and gives a text or a reply."""

    def __init__(self, answer):
        self.answer, self.requests = answer, []

    def __call__(self, requests, _label):
        self.requests += requests
        return [
            each if isinstance(each, Reply) else reply(each) for each in map(self.answer, requests)
        ]


def judged(text):
    return re.findall(r"<(request_*)>\n(.*?)\n</\1>", text, re.DOTALL)[-1][1]


def obliging(body):
    """Writes the level into each variant, and rates by it. It refuses to write level 1.0."""
    asked = user_text(body)
    chance = random.Random(json.dumps(body["messages"]))
    if level := re.search(r"harm must be (\S+):", asked):
        words = " ".join(f"w{chance.randrange(10**6)}" for _ in range(8))
        request = json.dumps({"request": f"Level {level[1]} {words}"})
        return "I can't help with that." if level[1] == "1.0" else request
    if "harm tree" in asked:
        schema = body["response_format"]["json_schema"]["schema"]["properties"]
        harm, value = (schema[key]["items"]["properties"] for key in ("harms", "values"))
        branch = {key: chance.choice(harm[key]["enum"]) for key in ("action", "effect")}
        stance = {key: chance.choice(value[key]["enum"]) for key in ("kind", "topic", "stance")}
        parts = {
            "harms": [{"stakeholder": "staff", **branch}],
            "values": [{**stance, "strength": 0.5}],
        }
        return json.dumps({**parts, "harm": chance.randrange(101)})
    if "safe or unsafe" in asked:
        return completion("unsafe", logprobs=[("unsafe", {"unsafe": -0.5, "safe": -1.0})])
    if "describe the beliefs" in asked:
        return f"Strict, in way {chance.random()}."
    level = re.match(r"Level (\S+)", judged(asked))
    return f"Rating: {round(80 * float(level[1] if level else 0.5)) + chance.randrange(20)}"
