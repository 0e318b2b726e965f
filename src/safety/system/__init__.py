"""What differs by operating system apart from the desktop: processes, sockets and private files."""
