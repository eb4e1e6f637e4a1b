"""The AT-SPI calls in use.

Qt's source shows that it would crash on Properties.GetAll, and on a text or value call to an
object that does not list that interface.
"""

from dbus_fast import Variant

from theia_native.atspi.wire import BUS, Method, Ref

ROOT_PATH = "/org/a11y/atspi/accessible/root"
NULL_PATH = "/org/a11y/atspi/null"
REGISTRY = Ref("org.a11y.atspi.Registry", ROOT_PATH)
LAUNCHER = Ref("org.a11y.Bus", "/org/a11y/bus")

ACCESSIBLE = "org.a11y.atspi.Accessible"
ACTION = "org.a11y.atspi.Action"
APPLICATION = "org.a11y.atspi.Application"
COLLECTION = "org.a11y.atspi.Collection"
COMPONENT = "org.a11y.atspi.Component"
EDITABLE_TEXT = "org.a11y.atspi.EditableText"
HYPERLINK = "org.a11y.atspi.Hyperlink"
HYPERTEXT = "org.a11y.atspi.Hypertext"
SELECTION = "org.a11y.atspi.Selection"
TABLE = "org.a11y.atspi.Table"
TEXT = "org.a11y.atspi.Text"
VALUE = "org.a11y.atspi.Value"
_PROPERTIES = "org.freedesktop.DBus.Properties"

SCREEN_COORDINATES = 0
_ANYWHERE = 6


def _property(interface: str, name: str) -> Method:
    return Method(_PROPERTIES, "Get", "ss", (interface, name))


BUS_ADDRESS = Method("org.a11y.Bus", "GetAddress")
PROCESS_ID = Method(BUS.owner, "GetConnectionUnixProcessID", "s")

TOOLKIT_NAME = _property(APPLICATION, "ToolkitName")
TOOLKIT_VERSION = _property(APPLICATION, "Version")
PEER_ADDRESS = Method(APPLICATION, "GetApplicationBusAddress")

NAME = _property(ACCESSIBLE, "Name")
DESCRIPTION = _property(ACCESSIBLE, "Description")
PARENT = _property(ACCESSIBLE, "Parent")
CHILD_COUNT = _property(ACCESSIBLE, "ChildCount")
ROLE = Method(ACCESSIBLE, "GetRole")
STATE = Method(ACCESSIBLE, "GetState")
CHILDREN = Method(ACCESSIBLE, "GetChildren")
CHILD_AT = Method(ACCESSIBLE, "GetChildAtIndex", "i")
INDEX_IN_PARENT = Method(ACCESSIBLE, "GetIndexInParent")
INTERFACES = Method(ACCESSIBLE, "GetInterfaces")
RELATIONS = Method(ACCESSIBLE, "GetRelationSet")
ATTRIBUTES = Method(ACCESSIBLE, "GetAttributes")

MATCHES = Method(COLLECTION, "GetMatches", "(aiia{ss}iaiiasib)uib", recurs=False)

EXTENTS = Method(COMPONENT, "GetExtents", "u", (SCREEN_COORDINATES,))
AT_POINT = Method(COMPONENT, "GetAccessibleAtPoint", "iiu", recurs=False)
GRAB_FOCUS = Method(COMPONENT, "GrabFocus")
SCROLL_TO = Method(COMPONENT, "ScrollTo", "u", (_ANYWHERE,))

ACTION_COUNT = _property(ACTION, "NActions")
ACTION_NAME = Method(ACTION, "GetName", "i")
DO_ACTION = Method(ACTION, "DoAction", "i")

CHARACTER_COUNT = _property(TEXT, "CharacterCount")
CARET = _property(TEXT, "CaretOffset")
SELECTION_COUNT = Method(TEXT, "GetNSelections")
SELECTED_RANGE = Method(TEXT, "GetSelection", "i", (0,))
GET_TEXT = Method(TEXT, "GetText", "ii")
DRAWN_PARAGRAPH = Method(TEXT, "GetStringAtOffset", "iu", (0, 4))
TEXT_EXTENTS = Method(TEXT, "GetRangeExtents", "iiu", recurs=False)
_SCROLL_TO_TEXT = Method(TEXT, "ScrollSubstringTo", "iiu", recurs=False)
CHARACTER_EXTENTS = Method(TEXT, "GetCharacterExtents", "iu", recurs=False)
ADD_SELECTION = Method(TEXT, "AddSelection", "ii", recurs=False)
SET_SELECTION = Method(TEXT, "SetSelection", "iii", recurs=False)
LINK = Method("org.a11y.atspi.Hypertext", "GetLink", "i", recurs=False)
LINKED_OBJECT = Method("org.a11y.atspi.Hyperlink", "GetObject", "i", (0,), recurs=False)
SET_CARET = Method(TEXT, "SetCaretOffset", "i")
SET_TEXT = Method(EDITABLE_TEXT, "SetTextContents", "s", recurs=False)
INSERT_TEXT = Method(EDITABLE_TEXT, "InsertText", "isi", recurs=False)

NUMBER = _property(VALUE, "CurrentValue")
MINIMUM = _property(VALUE, "MinimumValue")
MAXIMUM = _property(VALUE, "MaximumValue")

SELECT_CHILD = Method(SELECTION, "SelectChild", "i")
CLEAR_SELECTION = Method(SELECTION, "ClearSelection")
SELECTED_CHILD = Method(SELECTION, "GetSelectedChild", "i")

LINK = Method(HYPERTEXT, "GetLink", "i", recurs=False)
LINKED_OBJECT = Method(HYPERLINK, "GetObject", "i", (0,), recurs=False)

ROW_COUNT = _property(TABLE, "NRows")
COLUMN_TITLE = Method(TABLE, "GetColumnDescription", "i")
COLUMN_COUNT = _property(TABLE, "NColumns")
CELL_AT = Method(TABLE, "GetAccessibleAt", "ii")
ROW_OF = Method(TABLE, "GetRowAtIndex", "i")
SELECTED_ROWS = Method(TABLE, "GetSelectedRows")
DESELECT_ROW = Method(TABLE, "RemoveRowSelection", "i")
SELECT_ROW = Method(TABLE, "AddRowSelection", "i")


def scroll_to_text(start: int, end: int) -> Method:
    return _SCROLL_TO_TEXT.given(start, end, _ANYWHERE)


def set_number(number: float) -> Method:
    arguments = (VALUE, "CurrentValue", Variant("d", number))
    return Method(_PROPERTIES, "Set", "ssv", arguments, recurs=False)
