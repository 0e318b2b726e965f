"""AT-SPI's numbers. Only these can be compared: the names that toolkits give them differ."""

from enum import IntEnum


class Kind(IntEnum):
    """What AT-SPI calls a role."""

    INVALID = 0
    ALERT = 2
    CANVAS = 6
    CHECK_BOX = 7
    CHECK_MENU_ITEM = 8
    COLUMN_HEADER = 10
    COMBO_BOX = 11
    DATE_EDITOR = 12
    DIALOG = 16
    DIRECTORY_PANE = 17
    DRAWING_AREA = 18
    FILE_CHOOSER = 19
    FILLER = 20
    FRAME = 23
    ICON = 26
    IMAGE = 27
    INTERNAL_FRAME = 28
    LABEL = 29
    LAYERED_PANE = 30
    LIST = 31
    LIST_ITEM = 32
    MENU = 33
    MENU_BAR = 34
    MENU_ITEM = 35
    PAGE_TAB = 37
    PAGE_TAB_LIST = 38
    PANEL = 39
    PASSWORD_TEXT = 40
    POPUP_MENU = 41
    PUSH_BUTTON = 43
    RADIO_BUTTON = 44
    RADIO_MENU_ITEM = 45
    ROOT_PANE = 46
    SCROLL_BAR = 48
    SCROLL_PANE = 49
    SLIDER = 51
    SPIN_BUTTON = 52
    STATUS_BAR = 54
    TABLE = 55
    TABLE_CELL = 56
    TABLE_COLUMN_HEADER = 57
    TERMINAL = 60
    TEXT = 61
    TOGGLE_BUTTON = 62
    TOOL_BAR = 63
    TREE = 65
    TREE_TABLE = 66
    UNKNOWN = 67
    VIEWPORT = 68
    WINDOW = 69
    PARAGRAPH = 73
    APPLICATION = 75
    EMBEDDED = 78
    ENTRY = 79
    DOCUMENT_FRAME = 82
    HEADING = 83
    FORM = 87
    LINK = 88
    TABLE_ROW = 90
    TREE_ITEM = 91
    DOCUMENT_SPREADSHEET = 92
    DOCUMENT_TEXT = 94
    DOCUMENT_WEB = 95
    LIST_BOX = 98
    LANDMARK = 110
    STATIC = 116
    PUSH_BUTTON_MENU = 129
    SWITCH = 130


class State(IntEnum):
    """The states that the reader uses, by their place in AT-SPI's bit set."""

    ACTIVE = 1
    BUSY = 3
    CHECKED = 4
    DEFUNCT = 6
    EDITABLE = 7
    ENABLED = 8
    EXPANDED = 10
    FOCUSABLE = 11
    FOCUSED = 12
    MODAL = 16
    MULTI_LINE = 17
    SELECTABLE = 22
    SELECTED = 23
    SENSITIVE = 24
    SHOWING = 25
    STALE = 27
    VERTICAL = 29
    VISIBLE = 30
    MANAGES_DESCENDANTS = 31
    IS_DEFAULT = 39
    HAS_POPUP = 42


class Relation(IntEnum):
    """The relations between objects that the reader uses."""

    LABEL_FOR = 1
    LABELLED_BY = 2
    MEMBER_OF = 5
    FLOWS_TO = 10
    FLOWS_FROM = 11
    EMBEDS = 13
    POPUP_FOR = 15


BUTTONS = frozenset({Kind.PUSH_BUTTON, Kind.TOGGLE_BUTTON, Kind.PUSH_BUTTON_MENU})
CHECKS = frozenset({Kind.CHECK_BOX, Kind.RADIO_BUTTON, Kind.SWITCH})
# GTK and Firefox make one node of a submenu and the item that opens it.
MENU_ITEMS = frozenset({Kind.MENU_ITEM, Kind.CHECK_MENU_ITEM, Kind.RADIO_MENU_ITEM, Kind.MENU})
MENUS = frozenset({Kind.MENU, Kind.POPUP_MENU})
PRESSABLE = BUTTONS | CHECKS | MENU_ITEMS | {Kind.LINK, Kind.COMBO_BOX, Kind.PAGE_TAB}
FIELDS = frozenset({Kind.ENTRY, Kind.TEXT, Kind.PASSWORD_TEXT, Kind.SPIN_BUTTON, Kind.TERMINAL})
CONTROLS = PRESSABLE | FIELDS
ITEMS = frozenset({Kind.LIST_ITEM, Kind.TABLE_CELL, Kind.TABLE_ROW, Kind.TREE_ITEM, Kind.ICON})
LISTS = frozenset({Kind.LIST, Kind.LIST_BOX, Kind.TABLE, Kind.TREE, Kind.TREE_TABLE})
DIALOGS = frozenset({Kind.DIALOG, Kind.ALERT, Kind.FILE_CHOOSER})
