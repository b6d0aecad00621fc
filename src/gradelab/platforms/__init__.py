"""The files of learning platforms, and Gradescope's autograder."""
