"""Alembic's entry point. The caller owns the connection and the transaction."""

from alembic import context

from assessor.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
