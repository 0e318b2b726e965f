"""The windows and the tray icon. This is the only package that imports Qt."""
