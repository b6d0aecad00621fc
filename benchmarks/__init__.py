"""gradelab against nbgrader, as whole processes. Run: python -m benchmarks --help"""
