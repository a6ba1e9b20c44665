"""Text that behaves the same on both engines."""

from sqlalchemy import Dialect, TypeDecorator, types

from assessor.model import storable


class Text(TypeDecorator[str]):
    """Sorts by bytes whatever the server's language is, and takes any string."""

    impl = types.Text
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> types.TypeEngine[str]:
        return types.Text(collation="C" if dialect.name == "postgresql" else None)

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return storable(value) if isinstance(value, str) else value
