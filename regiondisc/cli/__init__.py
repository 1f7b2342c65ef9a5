"""The ``regiondisc`` command. A subcommand is a module with `add_flags(parser, words)` and `run`."""
