"""From a failed check to its cause. Marks never depend on what is found here."""
