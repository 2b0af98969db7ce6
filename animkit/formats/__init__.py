"""Readers for the files that users have."""
