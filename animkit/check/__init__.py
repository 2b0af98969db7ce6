"""Finds mistakes in graphs, banks and files without running them."""
