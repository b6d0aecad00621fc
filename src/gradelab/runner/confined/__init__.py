"""Warm, confined processes for student code. Linux only."""
