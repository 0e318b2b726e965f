"""Reads the inside of windows through AT-SPI, the accessibility interface of Linux desktops."""
