"""Make a course of another course's lessons, and bring in its later fixes."""
