"""What a kit registers: the configs of animations and layers."""
