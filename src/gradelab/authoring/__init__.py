"""Write assignments: scaffold, build, bundle, and prove the checks."""
