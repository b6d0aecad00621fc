"""Run a notebook's cells and call its functions in another process."""
