"""The hooks that nbgrader_config.py names. They sit above the rest of the package."""
