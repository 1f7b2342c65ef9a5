"""What several families of measures have in common."""
