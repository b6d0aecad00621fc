"""Pages that read offline: a student's feedback and the class report."""
