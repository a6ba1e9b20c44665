"""Light and dark, following the system unless the user says otherwise."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from assessor.gui.preferences import preferences
from assessor.paths import RESOURCES

THEMES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colors:
    window: str
    surface: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    accent_wash: str
    warning: str
    warning_wash: str
    success: str


LIGHT = Colors(
    "#f4f5f7",
    "#ffffff",
    "#e9ebef",
    "#cfd4dc",
    "#1b2230",
    "#586274",
    "#2456c8",
    "#ffffff",
    "#dfe8fb",
    "#8a3b00",
    "#fdeed9",
    "#1a6b45",
)
DARK = Colors(
    "#1b1e24",
    "#23272f",
    "#30353f",
    "#444b58",
    "#e6e9ef",
    "#a3acbb",
    "#85acff",
    "#10182a",
    "#2b3a58",
    "#ffc27a",
    "#43331d",
    "#7fd8a8",
)


def is_dark() -> bool:
    """The current colours. Widgets that paint themselves learn of a change from `QEvent.Type.PaletteChange`."""
    return QApplication.palette().window().color().lightness() < 128


def colors() -> Colors:
    return DARK if is_dark() else LIGHT


def chosen_theme() -> str:
    return str(preferences().value("theme", "system"))


def choose_theme(theme: str) -> None:
    preferences().setValue("theme", theme)
    apply_theme()


def apply_theme() -> None:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        return
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if {"dark": True, "light": False}.get(chosen_theme(), system_is_dark) else LIGHT
    application.setPalette(_palette(theme))
    sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(theme)))


def _palette(theme: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    for color, roles in (
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    return palette
