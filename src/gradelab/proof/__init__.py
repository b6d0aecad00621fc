"""Prove that an assignment's checks accept what is right and catch what is wrong."""
