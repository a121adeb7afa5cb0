"""Asks the loopback server through each vendor's SDK, with strict checking of the replies."""

import importlib
import json
from collections.abc import Callable
from typing import Any

# By name, so that the type checker needs none of them installed.
openai, anthropic, typesafe = map(
    importlib.import_module, ["openai", "anthropic", "typesafe_sdk"]
)

STRICT = {"_strict_response_validation": True, "max_retries": 0}
OPENAI = openai.OpenAI(**STRICT)
ANTHROPIC = anthropic.Anthropic(**STRICT)
TYPESAFE = typesafe.TypeSafeClient(retry=typesafe.RetryPolicy(max_retries=0))
SCHEMA = {
    "type": "object",
    "properties": {"op": {"type": "string", "enum": ["click", "done"]}},
    "required": ["op"],
    "additionalProperties": False,
}
FORMAT = {"name": "step", "strict": True, "schema": SCHEMA}


def decide(text: str) -> Any:
    choices = [{"value": "e1"}, {"value": "none"}]
    levels = [{"label": "low"}, {"label": "high"}]
    questions = [
        {"type": "choice", "name": "target", "instructions": "?", "choices": choices},
        {"type": "predicate", "name": "done", "instructions": "?"},
        {"type": "score", "name": "risk", "instructions": "?", "levels": levels},
    ]
    return OPENAI.decisions.create(model="gpt-6-luna", input=text, questions=questions)


def respond(text: str) -> Any:
    return OPENAI.responses.create(
        model="gpt-5.6-terra",
        store=False,
        input=[{"role": "user", "content": text}],
        text={"format": {"type": "json_schema", **FORMAT}},
    )


def chat(text: str) -> Any:
    return OPENAI.chat.completions.create(
        model="any",
        messages=[{"role": "user", "content": text}],
        response_format={"type": "json_schema", "json_schema": FORMAT},
    ).choices[0]


def message(text: str) -> Any:
    return ANTHROPIC.messages.create(
        model="claude-sonnet-5-6",
        max_tokens=100,
        messages=[{"role": "user", "content": text}],
        output_config={"format": {"type": "json_schema", "schema": SCHEMA}},
    )


def system_one(text: str) -> Any:
    questions = {
        "target": typesafe.Choice(
            instructions="?", criteria={"e1": "Add", "none": None}
        ),
        "done": typesafe.Noul(instructions="?"),
        "risk": typesafe.Score(instructions="?", criteria=["low", "high"]),
    }
    return TYPESAFE.system_one({"text": text}, questions).answers


def is_throttled(ask: Callable[[str], Any]) -> bool:
    try:
        ask("THROTTLE")
    except (
        openai.RateLimitError,
        anthropic.RateLimitError,
        typesafe.TypeSafeRateLimitError,
    ):
        return True
    return False


target, done, risk = decide("go").answers
assert (target.choice, done.probability, risk.score) == ("e1", 0.25, 0.5)
assert decide("REFUSE").answers[0].type == "refusal"

assert json.loads(respond("go").output[-1].content[0].text) == {"op": "click"}
assert respond("REFUSE").output[-1].content[0].type == "refusal"
assert respond("TRUNCATE").incomplete_details.reason == "max_output_tokens"

assert json.loads(chat("go").message.content) == {"op": "click"}
assert chat("REFUSE").message.refusal
assert chat("TRUNCATE").finish_reason == "length"

assert json.loads(message("go").content[-1].text) == {"op": "click"}
assert message("REFUSE").stop_reason == "refusal"
assert message("TRUNCATE").stop_reason == "max_tokens"

answers = system_one("go")
assert answers["target"].choice == "e1"
assert (answers["done"].noul, answers["risk"].score) == (0.25, 0.5)

assert all(map(is_throttled, [decide, respond, chat, message, system_one]))
