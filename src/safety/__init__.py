"""The only door to the desktop: consent, the guard, the interlock and the journal."""
