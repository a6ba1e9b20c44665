"""An engine, as the organizer describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from assessor.errors import AssessorError, Message, Option
from assessor.services.logins import KEY, Login, split_address

DEFAULT_DEPTH = 100
VARIABLES = "ASSESSOR_ENGINE"
"""How the names of the environment's variables for a login begin."""


@dataclass(frozen=True)
class Engine:
    """A search service and how to ask it. All but `secret` is stored with each run that it makes."""

    address: str
    """The whole search address. A password or key in it moves to `secret`."""
    template: str = ""
    """A JSON body or URL parameters, in which `{{query}}` stands for a topic's title."""
    _: KW_ONLY
    depth: int | None = None
    """By default the template's own size, or else 100."""
    hits_path: str = ""
    id_path: str = ""
    title_column: str | None = None
    text_columns: Sequence[str] = ()
    user: str = ""
    secret: str = field(default="", repr=False, compare=False)
    """The user's password or, without a user, a key. By default it comes from the environment."""
    key_as: str = ""
    """`ApiKey`, `Bearer` or a header's name. By default `ApiKey` for a `_search` address, and else `Bearer`."""
    ca_file: str = ""
    timeout: float = 30
    parallel: int = 4

    def __post_init__(self) -> None:
        if self.depth is not None and self.depth < 1:
            raise AssessorError(Message(Option("depth"), " must be at least 1."))
        # Quepid's mark for the query would end the address at its #.
        address, found = split_address(self.address.replace("#$query##", "{{query}}"))
        if found.key and found.password:
            raise AssessorError("The address holds both a password and a key. It can have only one.")
        columns = [self.text_columns] if isinstance(self.text_columns, str) else self.text_columns
        vars(self).update(
            address=address,
            user=found.user or self.user,
            secret=found.key or found.password or self.secret,
            text_columns=tuple(columns),
            ca_file=str(Path(self.ca_file).expanduser().absolute()) if self.ca_file else "",
        )

    def login(self, usual_key_as: str) -> Login:
        if KEY in self.address + self.template:
            return Login(key=self.secret, key_as="").completed(VARIABLES)
        password, key = (self.secret, "") if self.user else ("", self.secret)
        return Login(self.user, password, key, self.key_as or usual_key_as).completed(VARIABLES)

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "secret"}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Engine":
        return cls(**{each.name: settings[each.name] for each in fields(cls) if each.name in settings})
