"""An X display of the agent's own. The X11 backend drives it; this package only makes it and takes it away."""
