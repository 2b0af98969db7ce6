"""The timeline editor that ``animkit edit`` serves."""
