"""Who proposes actions. Nothing here reaches the desktop except through the guard."""
