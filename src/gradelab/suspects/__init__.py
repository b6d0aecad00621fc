"""Find the faulty line of a function. This runs where the student's code runs, and nowhere else."""
