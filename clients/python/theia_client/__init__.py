"""Typed client for the Theia daemon: `Theia().click("Save button")`."""

from theia_client.client import AsyncTheia, Theia
from theia_client.errors import (
    ConfirmationRequiredError,
    ConflictError,
    InvalidRequestError,
    NotFoundError,
    NotPermittedError,
    NotRunningError,
    OutcomeUnknownError,
    TheiaError,
    UnavailableError,
    WaitTimeoutError,
)

__all__ = [
    "AsyncTheia",
    "ConfirmationRequiredError",
    "ConflictError",
    "InvalidRequestError",
    "NotFoundError",
    "NotPermittedError",
    "NotRunningError",
    "OutcomeUnknownError",
    "Theia",
    "TheiaError",
    "UnavailableError",
    "WaitTimeoutError",
]
