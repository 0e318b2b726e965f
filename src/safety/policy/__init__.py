"""Whether an action is allowed, asked about or denied. Pure, and with a reason for each decision."""
