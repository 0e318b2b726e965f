"""Autorelease pools, without which a thread that has no Cocoa event loop would keep every object for ever."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import objc

P = ParamSpec("P")
T = TypeVar("T")


def pooled(function: Callable[P, T]) -> Callable[P, T]:
    @functools.wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        with objc.autorelease_pool():
            return function(*arguments, **options)

    return call
