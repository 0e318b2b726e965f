"""What the model sees: one monitor, scaled, with Handrail blacked out, once it has stopped changing."""
