"""Tools for testing animation logic."""
