"""A campaign's models: how each is asked, and what it has left to judge."""

from collections.abc import Collection, Iterator
from os import PathLike
from typing import TypedDict, Unpack

from assessor.campaign.models.asking import Endpoint, Function
from assessor.campaign.models.job import JobSummary, ModelJob, refuse_other_prompting
from assessor.campaign.models.prompts import checked_prompt, default_prompt
from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE
from assessor.campaign.state.assessors import MODEL, named_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.only_pictures import only_pictures
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.errors import AssessorError, Message, Option
from assessor.model import Pair, Progress, counted, no_progress, storable
from assessor.pooling.order import keyed_hash
from assessor.services.logins import Login, split_address
from assessor.store.queries.models import Prompting, load_promptings

MAX_CHARACTERS = 8000
"""About 2,000 tokens of English, which fits the context that local servers give a model by default."""
PARALLEL = 4
TIMEOUT_SECONDS = 120
KEY_PREFIX = "ASSESSOR_MODEL"

_MOST_CHARACTERS = 10**8
_A_FUNCTION = "a Python function"


class JobOptions(TypedDict, total=False):
    """A model that has judged before has its own endpoint, model, prompt and length as defaults."""

    endpoint: str | None
    model: str | None
    function: Function | None
    """In place of an endpoint. It gets a `Question`, and gives a grade, a mapping with a reason too, or its JSON."""
    prompt: str | None
    max_characters: int | None
    limit: int | None
    retry: bool
    """Also ask again where the answer is *cannot judge*."""
    key: str
    parallel: int
    timeout: float
    ca_file: str | PathLike[str] | None


class Models:
    def __init__(self, context: Context) -> None:
        self._context = context

    def default_prompt(self) -> str:
        """Made of the scale and the guidelines, with places for the topic and the document."""
        return default_prompt(self._context.setup().settings)

    def promptings(self) -> dict[str, Prompting]:
        """By assessor's name, how each model was asked. One whose grades were imported is not among them."""
        with self._context.database.read() as transaction:
            found = load_promptings(transaction)
        return {each.name: found[who] for who, each in self._context.setup().assessors.items() if who in found}

    def waiting(self) -> list[str]:
        """Notes on the pooled pairs that no model can judge, if there are any."""
        snapshot = self._context.snapshots.current()
        return _left_out(snapshot, self._only_pictures(snapshot))

    def judge(self, name: str, *, progress: Progress = no_progress, **options: Unpack[JobOptions]) -> JobSummary:
        """Let a model judge the pooled pairs that it has not answered yet."""
        return self.plan(name, **options).run(progress=progress)

    def plan(self, name: str, **options: Unpack[JobOptions]) -> ModelJob:
        """What `judge` would do."""
        if unknown := options.keys() - JobOptions.__optional_keys__:
            raise TypeError(f"{min(unknown)!r} is not an option. Use {', '.join(JobOptions.__annotations__)}.")
        self._context.refuse_packet()
        limit, snapshot = options.get("limit"), self._context.snapshots.current()
        if limit is not None and limit < 1:
            raise AssessorError(Message(Option("limit"), " must be at least 1."))
        who = named_assessor(snapshot.setup.identity, snapshot.setup.assessors, name, MODEL)
        if who.set_aside:
            raise AssessorError(f"{who.name} is set aside. Restore it first, or choose another name.")
        if not any(state.whole_pool for state in snapshot.states.values()):
            raise AssessorError("A model judges the pool, and nothing is pooled yet.")
        before = self.promptings().get(who.name)
        if before is None and who.id in snapshot.setup.assessors:
            raise AssessorError(
                f"The grades of {who.name} were imported, so its prompt is unknown. Choose another name."
            )
        judge, prompting, notes = self._how(before, options)
        refuse_other_prompting(who.name, before or prompting, prompting)
        pairs = _to_judge(snapshot, who.id, (GRADE,) if options.get("retry") else (GRADE, CANNOT_JUDGE))
        pictures = self._only_pictures(snapshot)
        pairs = [pair for pair in pairs if pair[1] not in pictures]
        notes += _left_out(snapshot, pictures)
        chosen = pairs[:limit]
        return ModelJob(
            who.name, prompting, chosen, notes, len(pairs) - len(chosen), judge, self._context, snapshot.setup
        )

    def _only_pictures(self, snapshot: Snapshot) -> set[str]:
        pooled = {document for state in snapshot.states.values() for document in state.whole_pool}
        return only_pictures(self._context.database, snapshot.setup, pooled)

    def _how(self, before: Prompting | None, options: JobOptions) -> tuple[Endpoint | Function, Prompting, list[str]]:
        usual = before or Prompting("", "", self.default_prompt(), MAX_CHARACTERS)
        given, longest, function = options.get("prompt"), options.get("max_characters"), options.get("function")
        prompt, notes = checked_prompt(storable(usual.prompt if given is None else given))
        longest = usual.max_characters if longest is None else longest
        if not 1 <= longest <= _MOST_CHARACTERS:
            raise AssessorError(Message(Option("max_characters"), f" must be from 1 to {_MOST_CHARACTERS:,}."))
        if before and given is None and prompt != checked_prompt(self.default_prompt())[0]:
            notes.append("It keeps the prompt that it began with, which is not what the scale and guidelines give now.")
        model = storable(options.get("model") or usual.model).strip()
        if function:
            if options.get("endpoint"):
                raise AssessorError("Give an endpoint or a function, not both.")
            return function, Prompting(model or _A_FUNCTION, "", prompt, longest), notes
        address = options.get("endpoint") or usual.endpoint
        if not address or not model:
            needed = (
                Option("endpoint"),
                ", such as http://localhost:11434/v1, and its name there with ",
                Option("model"),
            )
            raise AssessorError(Message("Give the model's address with ", *needed, "."))
        address, login = split_address(address, Login(key=options.get("key", "")))
        connection = options.get("parallel", PARALLEL), options.get("timeout", TIMEOUT_SECONDS), options.get("ca_file")
        endpoint = Endpoint(address, model, login.completed(KEY_PREFIX), *connection)
        return endpoint, Prompting(model, address, prompt, longest), notes


def _left_out(snapshot: Snapshot, pictures: Collection[str]) -> list[str]:
    pairs = [pair for state in snapshot.states.values() for pair in state.whole_pool.values()]
    counts = {
        "until their text is imported": sum(not pair.has_text for pair in pairs),
        "as pictures with no text": sum(pair.document in pictures for pair in pairs),
    }
    return [f"Left out {reason}: {counted(count, 'pair')}." for reason, count in counts.items() if count]


def _to_judge(snapshot: Snapshot, who: str, final: Collection[str]) -> list[Pair]:
    """In a random order across topics, so that a limit gives a fair sample, and the same for every model.

    It starts after the last pair that has an answer, so that pairs which an endpoint always refuses hold up no others.
    """
    seed, states = snapshot.setup.identity.seed, snapshot.states.values()
    answered = {(s.id, d) for s in states for d, answer in s.by_assessor.get(who, {}).items() if answer.kind in final}
    pairs = [(state.id, document) for state in states for document in _unanswered(state, answered)]
    places = {pair: keyed_hash(seed, "model", *pair) for pair in (*pairs, *answered)}
    last = max(map(places.__getitem__, answered), default=0)
    return sorted(pairs, key=lambda pair: (places[pair] < last, places[pair]))


def _unanswered(state: TopicState, answered: Collection[Pair]) -> Iterator[str]:
    """One document of each group of duplicates, unless one of the group has an answer."""
    groups = {document: group for group in state.duplicates for document in group}
    covered: set[str] = set()
    for document, pair in sorted(state.whole_pool.items()):
        group = groups.get(document, [document])
        if pair.has_text and document not in covered and not any((state.id, each) in answered for each in group):
            yield document
        covered.update(group)
