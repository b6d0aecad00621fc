"""Which submissions are more alike than chance explains. Nothing here runs student code."""
