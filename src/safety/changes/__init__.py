"""Copies of the protected folders, what each session changed there, and undo.

`tracker` works during a session and `history` after it. Both rest on `store`. Paths are plain strings throughout,
since a scan makes one for every file.
"""
