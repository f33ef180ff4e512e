"""SQLite: the data folder, the schema, the journal and the queries. All SQL lives here."""
