"""Uses Handrail's GNOME Shell extension, which tells what the portals cannot. Its source is in resources/."""
