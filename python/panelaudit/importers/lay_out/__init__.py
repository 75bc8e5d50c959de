"""Works out what each column of a table holds, and turns its rows into batches of records."""
