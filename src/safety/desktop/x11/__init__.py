"""The X11 backend: XTEST to inject, XInput 2.2 to watch, XKB to type exactly."""
