"""Lets one definition of an operation serve the blocking and the asyncio client, with its types."""

from __future__ import annotations

import functools
from collections.abc import Callable, Coroutine
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, overload

from theia_client.calls import Call

P = ParamSpec("P")
T = TypeVar("T")


class _Blocking(Protocol):
    def send(self, call: Call[T]) -> T: ...


class _Async(Protocol):
    async def send(self, call: Call[T]) -> T: ...


class operation(Generic[P, T]):
    """Decorates a method that describes a call, so that calling it sends the call."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        @functools.wraps(describe)
        def method(client: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return client.send(describe(client, *args, **kwargs))

        self._method = method

    @overload
    def __get__(self, client: _Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: _Async, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return self._method if client is None else MethodType(self._method, client)
