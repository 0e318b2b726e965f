"""What the person has set up: settings, API keys, and where Handrail keeps its files."""
