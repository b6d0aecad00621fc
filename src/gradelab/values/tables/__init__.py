"""The workings of the kind for pandas. Nothing here imports it."""
