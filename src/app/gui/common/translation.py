"""Every word of the windows goes through Qt's translation, under one context."""

from PySide6.QtCore import QCoreApplication


def tr(text: str) -> str:
    return QCoreApplication.translate("Handrail", text)
