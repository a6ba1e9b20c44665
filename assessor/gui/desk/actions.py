"""The one table behind the desk's keys, its menus and its list of keys."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtGui import QKeySequence

from assessor.campaign.campaign import Settings


@dataclass(frozen=True)
class Action:
    name: str
    """A screen offers the action by having a handler under this name."""
    text: str
    keys: tuple[str, ...]
    answers: bool = False
    """The action writes or moves on. A held key does it only once, and a key pressed during a stall is ignored."""
    repeats: bool = False
    while_typing: bool = False
    """Whether it also works in a text field. Only keys with Ctrl, and keys that type nothing, do so there."""
    needs: str = ""
    """The setting without which the desk does not show it."""

    def is_offered(self, settings: Settings | None) -> bool:
        return not self.needs or bool(settings and getattr(settings, self.needs))

    @cached_property
    def sequences(self) -> list[QKeySequence]:
        return [QKeySequence(key) for key in self.keys]

    @property
    def key_names(self) -> list[str]:
        """The keys' names as this operating system writes them."""
        return [each.toString(QKeySequence.SequenceFormat.NativeText) for each in self.sequences]


MENUS: dict[str, tuple[Action, ...]] = {
    "&Answer": (
        Action("later", "Later", ("L",), answers=True),
        Action("cannot_judge", "Cannot judge…", ("C",), answers=True),
        Action("note", "Add a note to this answer", ("N",)),
        Action("evidence", "Select a sentence as evidence", ("E",), repeats=True),
        Action("undo", "Undo", ("U", "Backspace", "Ctrl+Z"), answers=True),
        Action("redo", "Redo", ("Shift+U", "Ctrl+Y", "Ctrl+Shift+Z"), answers=True),
        Action("judge_again", "Judge again (in the review)", ("B",), answers=True),
    ),
    "&Read": (
        Action("page_down", "Page down", ("Space",), repeats=True),
        Action("page_up", "Page up", ("Shift+Space",), repeats=True),
        Action("next_mark", "Next mark", ("J",), repeats=True),
        Action("previous_mark", "Previous mark", ("K",), repeats=True),
        Action("find", "Find…", ("F", "/", "Ctrl+F"), while_typing=True),
        Action("find_next", "Find next", ("F3", "Ctrl+G"), repeats=True, while_typing=True),
        Action("find_previous", "Find previous", ("Shift+F3", "Ctrl+Shift+G"), repeats=True, while_typing=True),
        Action("pages_or_text", "Pages or text of a PDF", ("P",)),
        Action("add_term", "Add the selection to my terms", ("A",)),
        Action("topic_notes", "Write in my notes", ("W",)),
        Action("marking", "Marks on or off", ("M",)),
        Action("larger", "Larger text", ("Ctrl++", "Ctrl+="), repeats=True, while_typing=True),
        Action("smaller", "Smaller text", ("Ctrl+-",), repeats=True, while_typing=True),
        Action("usual_size", "Usual text size", ("Ctrl+0",), while_typing=True),
    ),
    "&Go": (
        Action("go_on", "Start the next topic", ("Enter",), answers=True),
        Action("topics", "My topics", ("T",)),
        Action("review", "Review my answers", ("R",)),
        Action("search", "Search for relevant documents", ("S",), needs="allow_search"),
        Action("write_topic", "Write a topic of my own…", ("O",), needs="allow_topics"),
        Action("edit_topic", "Edit my topic…", ("Shift+O",), needs="allow_topics"),
        Action("drop_topic", "Drop my topic…", ("D",), answers=True, needs="allow_topics"),
        Action("training", "Training", ()),
        Action("back", "Back to the document", ("Esc",), while_typing=True),
        Action("change_name", "Change assessor…", ()),
        Action("older_packets", "Bring in an earlier packet…", ()),
        Action("guidelines", "Guidelines and grades", ("G",)),
        Action("keys", "Keys", ("?",)),
    ),
}
ACTIONS = {action.name: action for actions in MENUS.values() for action in actions}
