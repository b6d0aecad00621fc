"""The workings of the kind for matplotlib. Nothing here imports it."""
