"""From one submission to one result, and many of them at once."""
