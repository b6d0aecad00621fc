"""Run an assignment: collect, grade, return feedback and export."""
