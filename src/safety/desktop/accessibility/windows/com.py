"""Just enough COM to call an interface by its table. comtypes would generate code from a type library at run time."""

import ctypes
import sys
import uuid
from ctypes import byref, c_long, c_void_p
from typing import Any

assert sys.platform == "win32"

from safety.system.windows.api import library

_QUERY_INTERFACE = 0
_ADD_REF = 1
_RELEASE = 2
_I4 = 3
_R8 = 5
_BSTR = 8
_DISPATCH = 9
_BOOL = 11
_ARRAY = 0x2000
_MULTITHREADED = 0
_IN_PROCESS = 1
_LOCAL_SERVER = 4

_ole32 = library(
    "ole32",
    CoInitializeEx=(c_long, c_void_p, ctypes.c_ulong),
    CoCreateInstance=(ctypes.HRESULT, c_void_p, c_void_p, ctypes.c_ulong, c_void_p, c_void_p),
)
_oleaut32 = library(
    "oleaut32",
    SysFreeString=(None, c_void_p),
    VariantClear=(c_long, c_void_p),
    SafeArrayGetElement=(c_long, c_void_p, c_void_p, c_void_p),
)


def guid(text: str) -> bytes:
    return uuid.UUID(text).bytes_le


def join_apartment() -> None:
    _ole32.CoInitializeEx(None, _MULTITHREADED)


class Interface:
    """A COM interface pointer. It owns one reference."""

    def __init__(self, pointer: int) -> None:
        self.pointer = c_void_p(pointer)

    def __del__(self) -> None:
        self._method(_RELEASE, ctypes.c_ulong)(self.pointer)

    @staticmethod
    def create(class_id: str, interface_id: str, *, in_process: bool = True) -> "Interface":
        context = _IN_PROCESS if in_process else _LOCAL_SERVER
        _ole32.CoCreateInstance(guid(class_id), None, context, guid(interface_id), byref(made := c_void_p()))
        assert made.value
        return Interface(made.value)

    @staticmethod
    def borrow(pointer: int) -> "Interface":
        borrowed = Interface(pointer)
        borrowed._method(_ADD_REF, ctypes.c_ulong)(borrowed.pointer)
        return borrowed

    def call(self, slot: int, *arguments: Any) -> None:
        """Raises OSError. Arguments are ctypes values, which go by value, or results of byref()."""
        types = (type(one) if isinstance(one, ctypes.Structure | c_long) else c_void_p for one in arguments)
        self._method(slot, ctypes.HRESULT, *types)(self.pointer, *arguments)

    def interface(self, slot: int, *arguments: Any) -> "Interface | None":
        self.call(slot, *arguments, byref(found := c_void_p()))
        return Interface(found.value) if found.value else None

    def query(self, interface_id: str) -> "Interface | None":
        return self.interface(_QUERY_INTERFACE, guid(interface_id))

    def text(self, slot: int, *arguments: Any) -> str:
        self.call(slot, *arguments, byref(found := c_void_p()))
        try:
            return _string(found.value)
        finally:
            _oleaut32.SysFreeString(found)

    def variant(self, slot: int, *arguments: Any) -> Any:
        self.call(slot, *arguments, byref(found := Variant()))
        return found.take()

    def _method(self, slot: int, result: Any, *arguments: Any) -> Any:
        table = ctypes.cast(self.pointer, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
        return ctypes.WINFUNCTYPE(result, c_void_p, *arguments)(table[slot])


class Variant(ctypes.Structure):
    """COM's VARIANT, a value with a type tag."""

    _fields_ = (("kind", ctypes.c_ushort), ("reserved", ctypes.c_ushort * 3), ("data", c_void_p), ("more", c_void_p))

    @staticmethod
    def of(number: int) -> "Variant":
        return Variant(kind=_I4, data=number & 0xFFFFFFFF)

    def take(self) -> Any:
        """The value, after which the variant is empty. None for any kind that is not used here."""
        try:
            if self.kind in (_I4, _BOOL):
                return ctypes.c_int32(self.data or 0).value if self.kind == _I4 else bool((self.data or 0) & 0xFFFF)
            if self.kind == _BSTR:
                return _string(self.data)
            if self.kind == _DISPATCH and self.data:
                return Interface.borrow(self.data)
            return self._numbers() if self.kind in (_ARRAY | _I4, _ARRAY | _R8) and self.data else None
        finally:
            _oleaut32.VariantClear(byref(self))

    def _numbers(self) -> list[float]:
        numbers: list[float] = []
        number = ctypes.c_double() if self.kind == _ARRAY | _R8 else ctypes.c_int32()
        while _oleaut32.SafeArrayGetElement(self.data, byref(c_long(len(numbers))), byref(number)) == 0:
            numbers.append(number.value)
        return numbers


def _string(pointer: int | None) -> str:
    return ctypes.wstring_at(pointer).encode(errors="replace").decode() if pointer else ""
