"""Past sessions as people read them: log rows, summaries and exports."""
