"""Wayland, through the desktop's portals. Handrail's own windows are on Xwayland, which tells where they are."""
