"""Getting a verdict on each of many questions, from an endpoint or from a function."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from os import PathLike
from threading import Condition

from assessor.campaign.models.prompts import Question, Verdict, read_reply, reminder, reply_schema
from assessor.errors import Cancelled, ServiceError
from assessor.model import Scale
from assessor.services.chat import PASSING_FAILURES, Chat, is_about_the_request
from assessor.services.client import Client
from assessor.services.logins import Login

Function = Callable[[Question], object]
Receive = Callable[[Question, Verdict], None]

REPLY_TOKENS = (1000, 2000, 4000)
"""The limit of each attempt. It ends a small model's rambling; it grows for a model that thinks before it answers."""
LAST_WAIT_SECONDS = 5.0
"""How long a job that is stopping waits for the requests under way, which are paid for already."""
MOST_REFUSALS_IN_A_ROW = 10

_QUOTED_CHARACTERS = 200


@dataclass
class Asked:
    """What the endpoint said apart from verdicts."""

    tokens: int = 0
    refused: int = 0
    refusal: ServiceError | None = None


@dataclass(frozen=True)
class Endpoint:
    address: str
    model: str
    login: Login
    parallel: int
    timeout: float
    ca_file: str | PathLike[str] | None

    def client(self) -> Client:
        return Client(
            self.address,
            self.login,
            ca_file=self.ca_file,
            timeout=self.timeout,
            parallel=self.parallel,
            passing=PASSING_FAILURES,
        )


def ask_function(
    function: Function, questions: Iterable[Question], scale: Scale, receive: Receive, waiting: Callable[[], object]
) -> None:
    """One at a time, in the caller's thread, since the function may not be safe in another."""
    for question in questions:
        waiting()
        receive(question, _verdict(lambda attempt, _: function(attempt), question, scale))


def ask_endpoint(
    endpoint: Endpoint,
    questions: Iterable[Question],
    scale: Scale,
    receive: Receive,
    waiting: Callable[[], object],
    asked: Asked,
) -> None:
    """Side by side. `receive` gets each verdict as it arrives, one at a time, and none after this has ended."""
    turn, under_way, stopping, ended = Condition(), 0, False, False

    def reply(question: Question, max_tokens: int) -> str:
        if stopping:
            raise Cancelled
        completion = chat.ask(question.prompt, max_tokens)
        with turn:
            asked.tokens += completion.tokens
        return completion.text

    def judge(question: Question) -> ServiceError | None:
        nonlocal under_way
        with turn:
            under_way += 1
        try:
            grade, reason = _verdict(reply, question, scale)
            with turn:
                if not ended:
                    receive(question, Verdict(grade, endpoint.login.hide(reason)))
        except ServiceError as error:
            if not is_about_the_request(error):
                raise
            return error
        finally:
            with turn:
                under_way -= 1
                turn.notify()
        return None

    with endpoint.client() as client:
        chat, in_a_row, any_answered = Chat(client, endpoint.model, reply_schema(scale)), 0, False
        try:
            for _, refusal in client.each(judge, questions, waiting):
                in_a_row, any_answered = in_a_row + 1 if refusal else 0, any_answered or not refusal
                if refusal:
                    asked.refused, asked.refusal = asked.refused + 1, refusal
                    if in_a_row == MOST_REFUSALS_IN_A_ROW:
                        raise refusal
        finally:
            stopping = True
            with turn:
                try:
                    turn.wait_for(lambda: not under_way, LAST_WAIT_SECONDS)
                finally:
                    ended = True
    if asked.refusal and not any_answered:
        raise asked.refusal


def _verdict(reply_to: Callable[[Question, int], object], question: Question, scale: Scale) -> Verdict:
    attempt = question
    for max_tokens in REPLY_TOKENS:
        reply = reply_to(attempt, max_tokens)
        if verdict := read_reply(reply, scale, question.document):
            return verdict
        attempt = replace(question, prompt=question.prompt + reminder(scale))
    said = " ".join(str(reply).split())
    quoted = said[:_QUOTED_CHARACTERS] + "…" * (len(said) > _QUOTED_CHARACTERS)
    return Verdict(None, f"No valid grade in {len(REPLY_TOKENS)} replies. The last was: {quoted or 'empty'}")
