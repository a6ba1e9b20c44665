"""Answers of an OpenAI-compatible endpoint, for the mock service."""

import json
import re


def completion(content):
    message = {"role": "assistant", "content": content}
    return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}], "usage": {"total_tokens": 100}}


def prompt_of(received):
    return received.json["messages"][-1]["content"]


def document_of(received):
    """Which of the small campaign's documents a request is about."""
    return re.search(r"Text of (d\d)", prompt_of(received))[1]


def by_number(received):
    """Grades document dN with N modulo 4."""
    document = document_of(received)
    return completion(json.dumps({"reason": f"It is {document}.", "grade": int(document[1]) % 4}))
