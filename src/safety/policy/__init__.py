"""Whether an action may reach its target. Pure, and with a reason for each refusal."""
