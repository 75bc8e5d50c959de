"""One module a subcommand. Each imports its work inside the function, so that `--help` stays quick."""
