"""What the person is asked during a session."""
