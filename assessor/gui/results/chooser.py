"""A drop-down list that is refilled as the campaign changes."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QComboBox


class Chooser(QComboBox):
    """Emits `currentIndexChanged` only when the user chooses, not when the list is refilled."""

    def __init__(self, name: str, characters: int = 14) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setMinimumContentsLength(characters)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        # Some styles would open a list as tall as the screen.
        self.setStyleSheet("combobox-popup: 0")
        self._items: list[tuple[str, str]] = []

    @property
    def value(self) -> str:
        return str(self.currentData() or "")

    def offer(self, values: Sequence[str] | Mapping[str, str], chosen: str | None = None) -> None:
        """Refill with values, or with a text for each value. The choice is kept if it is still among them."""
        items = list(values.items() if isinstance(values, Mapping) else zip(values, values, strict=True))
        chosen = self.value if chosen is None else chosen
        self.blockSignals(True)
        # Refilling would close the list under a user who has it open.
        if items != self._items:
            self._items = items
            self.clear()
            for value, text in items:
                self.addItem(text, value)
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        self.setCurrentIndex(next((index for index, (value, _) in enumerate(items) if value == chosen), 0))
        self.blockSignals(False)
