"""The subcommands. Each has a module with `add_flags(parser, words)` and `run(arguments)`."""
