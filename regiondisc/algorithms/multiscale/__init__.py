"""The default search. docs/method.md describes it step by step."""
