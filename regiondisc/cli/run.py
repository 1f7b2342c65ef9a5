"""``regiondisc run``: repeat a search from its recipe."""

import argparse

from ..project.recipe import Recipe
from .searching import add_outputs, add_scheduler, check_outputs, search


def add_flags(parser: argparse.ArgumentParser, _: list[str]) -> None:
    """Add the recipe and the outputs."""
    parser.add_argument("recipe", metavar="RECIPE", help="A recipe from --save-recipe or the Publish page.")
    add_outputs(parser)
    add_scheduler(parser)


def run(arguments: argparse.Namespace) -> None:
    """Rebuild the layer, search, write and print."""
    recipe = Recipe.read(arguments.recipe)
    check_outputs(arguments, [arguments.recipe, *recipe.files()])
    search(arguments, recipe.layer(), recipe, [arguments.recipe])
