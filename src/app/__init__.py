"""The application: the command line, the windows, the settings, and the manager that runs sessions."""
